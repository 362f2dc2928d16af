"""The routes that store dropped files: begin, one PUT for each piece of a file, seal."""

from dash import Dash
from flask import Blueprint, Response, request

from corrset.errors import CorrsetError, LimitError
from corrset.server.uploads import PIECE_BYTES
from corrset.server.workspace import Workspace

from .guard import visitor


def register(app: Dash, workspace: Workspace) -> None:
    routes = Blueprint("uploads", __name__, url_prefix="/uploads")

    @routes.post("")
    def begin() -> dict[str, str]:
        size, count = (request.args.get(name, -1, type=int) for name in ("size", "count"))
        if not (0 <= size < 2**63 and 0 < count < 2**63):
            raise CorrsetError("An upload needs at least one file, and its size.")
        upload = workspace.uploads.begin(visitor(), size, count, request.args.get("extending"))
        return {"key": upload.key}

    @routes.put("/<key>")
    def add(key: str) -> dict[str, str]:
        request.max_content_length = PIECE_BYTES
        name, offset = request.args.get("name", ""), request.args.get("offset", 0, type=int)
        workspace.uploads.add(key, visitor(), name, request.get_data(), offset)
        return {"key": key}

    @routes.post("/<key>")
    def seal(key: str) -> dict[str, str]:
        workspace.uploads.seal(key, visitor())
        return {"key": key}

    @routes.delete("/<key>")
    def remove(key: str) -> dict[str, str]:
        workspace.remove_upload(key, visitor())
        return {"key": key}

    @routes.errorhandler(CorrsetError)
    def refuse(error: CorrsetError) -> Response:
        return Response(
            str(error), 413 if isinstance(error, LimitError) else 400, mimetype="text/plain"
        )

    app.server.register_blueprint(routes)
