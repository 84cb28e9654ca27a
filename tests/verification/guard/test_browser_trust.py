from fetchproof.verification.guard.browser_trust import make_substitute, return_new_files


def test_nothing_that_a_command_puts_in_the_substitute_is_lost(tmp_path):
    home = tmp_path / "home"
    for folder in (".pki/nssdb", "cache"):
        (home / folder).mkdir(parents=True)
    for name in ("edited", "renamed", "cache/old"):
        (home / name).write_text("old")
    substitute = make_substitute(tmp_path / "run", {"HOME": str(home)})
    (substitute.database / "cert9.db").write_text("throwaway")
    for name in ("renamed", "cache"):
        (substitute.path / name).unlink()
    (substitute.path / "cache").mkdir()
    for name in ("edited", "renamed", "created", "cache/new"):
        (substitute.path / name).write_text("new")
    return_new_files(substitute.path, substitute.real)
    files = {str(path.relative_to(home)): path.read_text() for path in home.rglob("*") if path.is_file()}
    assert files == {"edited": "new", "renamed": "new", "created": "new", "cache/old": "old", "cache.run/new": "new"}
