"""A decision's life across two clones, through the command line."""


def squash_merge(clone, branch):
    clone.git("fetch", "-q")
    clone.git("merge", "--squash", f"origin/{branch}")
    clone.commit(f"Squash {branch}")
    clone.git("push", "-q", "origin", "main", f":{branch}")


def test_from_a_branch_to_a_rule_to_its_reversal(shop, tmp_path):
    origin = shop.clone(tmp_path / "origin.git", "--bare")
    one, two = (origin.clone(tmp_path / name, "-c", f"user.name=Clone {name}") for name in ("one", "two"))

    # One records a decision on a branch. It is no team rule yet, and two finds it only by asking.
    one.git("switch", "-qc", "expiry")
    old = one.json("add", "Tokens expire after 15 minutes", "--type", "decision", "--file", "src/auth.py#issue")
    one.commit("Record the expiry")
    assert [(each["id"], each["action"], each["author"]) for each in one.json("review", "--strict")["changes"]] == [
        (old["id"], "added", "Clone one")
    ]
    one.git("push", "-q", "origin", "expiry")
    two.git("fetch", "-q")
    assert two.json("search", "tokens")["total"] == 0
    (hit,) = two.json("deep", "tokens", "--branches")["results"]
    assert (hit["origin"], hit["review"]) == ("branch origin/expiry", "branch")

    squash_merge(two, "expiry")
    two.git("tag", "v1")
    (hit,) = two.json("search", "tokens")["results"]
    assert (hit["review"], hit["files"][0]["state"]) == ("merged", "unchanged")

    # Two renames the file, and the memory follows it.
    two.git("switch", "-qc", "hour")
    two.git("mv", "src/auth.py", "src/tokens.py")
    two.commit("Rename auth")
    (hit,) = two.json("list", "--file", "src/tokens.py")["results"]
    assert (hit["files"][0]["state"], hit["files"][0]["moved_to"]) == ("moved", "src/tokens.py")

    # Two changes the function, and is flagged.
    two.replace("src/tokens.py", "900", "3600")
    two.commit("Keep tokens for an hour")
    flagged = two.run("review", "--strict", status=1)
    assert "src/auth.py#Tokens.issue (changed, moved to src/tokens.py)" in flagged.stdout
    assert "1 memory that it does not update" in flagged.stderr
    assert "+        expires = time.time() + 3600" in two.run("show", old["id"]).stdout

    new = two.json("add", "Tokens last an hour", "--supersedes", old["id"], "--file", "src/tokens.py#issue")
    two.commit("Record the new expiry")
    (reversal,) = two.json("review", "--strict")["reversals"]
    assert (reversal["old"]["id"], reversal["new"]["id"]) == (old["id"], new["id"])
    two.git("push", "-q", "origin", "hour")

    # One has written another memory meanwhile. The merge is clean, and one's answers follow it.
    one.git("switch", "-q", "main")
    one.git("pull", "-q")
    one.run("add", "Orders are never cached")
    one.commit()
    one.git("merge", "-q", "--no-edit", "origin/hour")
    one.git("push", "-q", "origin", "main")
    first, second = one.json("search", "tokens expire")["results"]
    assert (first["id"], first["review"], first["stale"]) == (new["id"], "merged", False)
    assert second["succeeded_by"] == [new["id"]]
    assert [link["id"] for link in one.json("log", new["id"])["chain"]] == [old["id"], new["id"]]
    one.run("check", "--strict")
    (hit,) = two.json("search", "tokens", "--at", "v1")["results"]
    assert (hit["id"], hit["superseded"], hit["stale"]) == (old["id"], False, False)
    assert one.git("status", "--porcelain") == two.git("status", "--porcelain") == ""
