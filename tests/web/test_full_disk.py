import errno
import os
import sqlite3


def test_saves_with_no_room_answer_507(client, monkeypatch):
    client.get("/api/games").raise_for_status()
    connect = sqlite3.connect

    def cramped(*args, **options):
        database = connect(*args, **options)
        database.execute("PRAGMA max_page_count = 1")
        return database

    monkeypatch.setattr(sqlite3, "connect", cramped)
    replies = (client.post("/api/games", json={}) for _ in range(20))
    refused = next(reply for reply in replies if reply.is_error)
    assert (refused.status_code, "full" in refused.json()["error"]) == (507, True)


def test_an_upload_with_no_room_answers_507(client, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    key = client.post("/api/uploads").json()["key"]
    monkeypatch.setattr(os, "mkdir", full)
    refused = client.put(f"/api/uploads/{key}?name=cat.png", content=b"picture")
    assert (refused.status_code, "No space" in refused.json()["error"]) == (507, True)
