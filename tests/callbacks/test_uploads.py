import json

import pytest

from corrset import limits
from corrset.server.uploads import PIECE_BYTES
from tests.callbacks.client import wide_table

TABLE = wide_table(list("abcde")).to_csv(index=False).encode()


def begin(http, size=3):
    return http.post(f"/uploads?size={size}&count=1").json["key"]


def test_an_upload_can_be_searched(client):
    key = client.upload({"five.csv": TABLE})
    assert client.members(data=key, k=5, theta=0) == list("abcde")


def test_only_its_owner_can_list_change_or_remove_an_upload(client, stranger):
    key = client.upload({"secret.csv": TABLE})
    assert key in client.ask("open")["facts"]["offered"]
    for panel in ("open", "datasets"):
        seen = json.dumps(stranger.ask(panel))
        assert key not in seen
        assert "secret" not in seen
    assert stranger.http.delete(f"/uploads/{key}").status_code == 400
    assert stranger.http.post(f"/uploads?size=1&count=1&extending={key}").status_code == 400
    assert (
        stranger.http.put(f"/uploads/{begin(client.http)}?name=a", data=b"abc").status_code == 400
    )
    # A link is how an owner shares.
    assert stranger.members(data=key, k=5, theta=0) == list("abcde")


def test_a_finished_upload_cannot_change(client):
    key = client.upload({"five.csv": TABLE})
    assert client.http.put(f"/uploads/{key}?name=more.csv", data=b"").status_code == 400


def test_extending_an_upload_leaves_the_first_as_it_was(client, workspace):
    first = client.upload({"five.csv": TABLE})
    second = client.upload({"classes.csv": b"id,class\na,x\nb,y\n"}, extending=first)
    assert workspace.uploads.get(first).names == ["five.csv"]
    table = client.export("members.csv", data=second, catalog="classes.csv", k=5, theta=0)
    assert '"class"' in table.splitlines()[0]


@pytest.mark.parametrize(
    "name", ["", "../up", "a/../../up", "/up", "..\\up", "a//b", "nul\0", "x" * 999]
)
def test_a_name_cannot_leave_the_uploads_folder(client, workspace, name):
    root = workspace.uploads.get(client.upload({"five.csv": TABLE})).folder.parent
    before = {path for path in root.rglob("*") if path.is_file()}
    response = client.http.put(
        f"/uploads/{begin(client.http)}", query_string={"name": name}, data=b"abc"
    )
    assert response.status_code == 400
    assert str(root) not in response.text
    assert {path for path in root.rglob("*") if path.is_file()} == before


def test_the_browser_cannot_name_a_path(client, rows_file):
    key = client.upload({"five.csv": TABLE, "other.csv": TABLE})
    for view in (
        {"data": str(rows_file)},
        {"data": key, "catalog": str(rows_file)},
        {"read": {"catalog": str(rows_file)}},
    ):
        assert client.ask("open", **view)["state"] == "error"


def test_the_limit_is_named_before_anything_is_sent(http):
    response = http.post(f"/uploads?size={limits.UPLOAD_BYTES.maximum + 1}&count=1")
    assert response.status_code == 413
    assert limits.UPLOAD_BYTES.counts in response.text


def test_more_or_less_than_was_announced_is_never_read(client):
    for content in (b"a", b"abcdef"):
        key = begin(client.http, size=3)
        client.http.put(f"/uploads/{key}?name=a.csv", data=content)
        assert client.http.post(f"/uploads/{key}").status_code == 400
        assert "no longer on the server" in client.ask("open", data=key)["message"]


def test_a_removed_upload_is_gone_and_its_link_says_so(client, workspace):
    key = client.upload({"five.csv": TABLE})
    folder = workspace.uploads.get(key).folder
    client.members(data=key, k=3)
    assert client.http.delete(f"/uploads/{key}").status_code == 200
    assert not folder.exists()
    assert "no longer on the server" in client.ask("answer", data=key, k=3)["message"]


def test_an_error_names_the_file_and_not_the_servers_folder(client, workspace):
    key = client.upload({"broken.parquet": b"not a table"})
    reply = client.ask("open", data=key)
    assert "broken.parquet" in reply["message"]
    assert key not in reply["message"]
    assert workspace.uploads.get(key).folder.parent.name not in reply["message"]


def test_no_view_or_export_names_the_servers_folder(client, workspace):
    key = client.upload({"run/five.csv": TABLE, "run/README.md": b"# Notes", "run/empty.csv": b""})
    seen = json.dumps(
        [client.ask(panel, "view.py", data=key) for panel in ("datasets", "data", "export")]
    )
    assert "five.csv" in seen
    assert workspace.uploads.get(key).folder.parent.name not in seen


def test_a_file_arrives_in_small_pieces_and_in_order(client):
    def put(key, offset, piece):
        return client.http.put(f"/uploads/{key}?name=five.csv&offset={offset}", data=piece)

    key = begin(client.http, len(TABLE))
    assert [put(key, 0, TABLE[:99]).status_code, put(key, 99, TABLE[99:]).status_code] == [200, 200]
    client.http.post(f"/uploads/{key}")
    assert client.members(data=key, k=5, theta=0) == list("abcde")
    key = begin(client.http, 9)
    assert put(key, 0, b"abc").status_code == 200
    assert "missing" in put(key, 6, b"ghi").text
    assert put(begin(client.http, 2 * PIECE_BYTES), 0, bytes(PIECE_BYTES + 1)).status_code == 413


def test_a_catalogue_can_be_replaced_under_its_own_name(client):
    first = client.upload({"five.csv": TABLE, "classes.csv": b"id,class\na,old\nb,old\n"})
    second = client.upload({"classes.csv": b"id,class\na,newer\nb,newer\n"}, extending=first)
    for key, word in ((first, "old"), (second, "newer")):
        assert word in client.export("members.csv", data=key, catalog="classes.csv", k=5, theta=0)
