"""The Export menu's files. Pictures are made in the browser, and a link is the view itself."""

from corrset.errors import CorrsetError

from ..asked import Asked
from ..declaring import Export, declared, panel

# Excel takes a CSV for UTF-8 only when it starts with this mark.
BYTE_ORDER_MARK = "\ufeff"


@panel("export", None, leads=True, on_request=True)
def save(asked: Asked) -> None:
    wanted = [(tab, asked.detail) for tab in (asked.view.tab, None)]
    export = next((each for each in declared(Export) if (each.tab, each.file) in wanted), None)
    if export is None:
        raise CorrsetError("There is no such export.")
    content = BYTE_ORDER_MARK * export.file.endswith(".csv") + export.write(asked)
    asked.set("download", data={"filename": f"corrset-{export.file}", "content": content})
