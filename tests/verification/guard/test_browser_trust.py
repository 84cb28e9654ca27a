from fetchproof.verification.guard.browser_trust import make_stand_in, return_new_files


def test_nothing_that_a_command_puts_in_the_stand_in_is_lost(tmp_path):
    home = tmp_path / "home"
    for folder in (".pki/nssdb", "cache"):
        (home / folder).mkdir(parents=True)
    for name in ("edited", "renamed", "cache/old"):
        (home / name).write_text("old")
    stand_in = make_stand_in(tmp_path / "run", {"HOME": str(home)})
    (stand_in.database / "cert9.db").write_text("throwaway")
    for name in ("renamed", "cache"):
        (stand_in.path / name).unlink()
    (stand_in.path / "cache").mkdir()
    for name in ("edited", "renamed", "created", "cache/new"):
        (stand_in.path / name).write_text("new")
    return_new_files(stand_in.path, stand_in.real)
    files = {str(path.relative_to(home)): path.read_text() for path in home.rglob("*") if path.is_file()}
    assert files == {"edited": "new", "renamed": "new", "created": "new", "cache/old": "old", "cache.run/new": "new"}
