"""An import keeps every printed link alive, and never opens or changes one silently."""

import gzip
import io
import json
import re
import zipfile

from client import link_path
from harness import eventually
from samples import MENU, SALE, kutt
from test_transfer import add_domain, counts, exported, import_text, refusals, upload


def table(*rows):
    return "\n".join(rows) + "\n"


def by_code(report, field):
    return {row["code"]: row[field] for row in report["preview"]}


def warnings(report):
    return [(row["code"], row["reason"]) for row in report["warnings"]]


def owners(tinyhop):
    return {link["code"]: link["owner"] for link in exported(tinyhop)}


def in_pieces(client, body, size, **params):
    start, reports = 0, []
    while not reports or reports[-1]["next_cursor"]:
        more = str(start + size < len(body)).lower()
        reports.append(upload(client, body[start : start + size], more=more, **params))
        start += reports[-1]["consumed"]
        params["cursor"] = reports[-1]["next_cursor"]
    return reports


def test_the_command_gives_links_to_the_first_admin_or_the_only_user(tinyhop):
    def summary(code, *options):
        return tinyhop.run("import", "-", *options, stdin=f"url,code\n{SALE},{code}\n").stdout

    assert "transfer --ownerless" in summary("early")
    tinyhop.run("user", "add", "ana")
    assert "Owner: ana" in summary("only")
    for name in "zoe", "bob":
        tinyhop.run("user", "add", name, "--admin")
    summary("first")
    summary("none", "--no-owner")
    assert owners(tinyhop) == {"early": None, "only": "ana", "first": "zoe", "none": None}

    for wrong in ["ana"], ["ana", "--ownerless", "bob"]:
        assert "either" in tinyhop.run("transfer", *wrong, status=1).stderr
    assert "Transferred 2 links" in tinyhop.run("transfer", "--ownerless", "bob").stdout
    assert owners(tinyhop) == {"early": "bob", "only": "ana", "first": "zoe", "none": "bob"}


def test_the_first_admin_adopts_links_only_if_asked_to(tinyhop):
    import_text(tinyhop, f"url,code\n{SALE},a\n")
    public = tinyhop.start().public
    token = re.search(r"/_/setup#(\w+)", tinyhop.log_file.read_text())[1]
    public.post("/api/v1/setup/check", {"token": "wrong"}).expect(403)
    assert public.post("/api/v1/setup/check", {"token": token}).json["has_ownerless_links"]
    account = {"token": token, "username": "root", "password": "a long password"}
    public.post("/api/v1/setup", account).expect(201)
    public.post("/api/v1/setup/check", {"token": token}).expect(410)
    assert owners(tinyhop) == {"a": None}

    admin, path = tinyhop.admin.signed(tinyhop.key("root")), "/api/v1/admin/transfers"
    admin.post(path, {"ownerless": True, "from": "root", "to": "root"}).expect(422)
    assert admin.post(path, {"ownerless": True, "to": "root"}).json == {"transferred": 1}
    assert owners(tinyhop) == {"a": "root"}


def test_our_own_export_keeps_its_owners_or_says_why_not(server, ana, bob, admin):
    ana.post("/api/v1/teams", {"name": "shop"}).expect(201)
    ana.shorten(SALE, code="t", owner="shop")
    server.run("shorten", SALE, "--code", "n")

    def copies(prefix):
        return original.replace('"code":"', f'"code":"{prefix}')

    original = server.run("export").stdout
    report = upload(admin, copies("1"), "/api/v1/admin/import")
    assert by_code(report, "owner") == {"1t": "shop", "1n": None}
    assert by_code(import_text(server, copies("2")), "owner") == {"2t": "shop", "2n": None}
    report = upload(ana, copies("3"))
    assert by_code(report, "owner") == {"3t": "shop"}
    assert "is nobody in the file" in report["refusals"][0]["reason"]
    assert '"shop" is neither you' in str(refusals(upload(bob, copies("4"))))
    upload(bob, copies("4"), no_owner="true", status=403)


def test_rows_without_codes_are_told_apart_by_what_they_say(server, ana):
    text = table("url,title,clicks", f"{SALE},A,5", f"{SALE},B,5", f"{SALE},A,7")
    assert counts(upload(ana, text, dry_run="true")) == (3, 0, 0)
    first = upload(ana, text)
    assert counts(first) == (3, 0, 0) and ana.get("/api/v1/stats").json["clicks"] == 17
    ana.visit(first["preview"][0]["code"])
    eventually(lambda: ana.get("/api/v1/stats").json["clicks"] == 18)
    assert counts(upload(ana, text)) == (0, 3, 0)
    assert counts(upload(ana, text + f"{SALE},C,5\n{SALE},,\n")) == (1, 4, 0)


def test_shlinks_codes_are_decoded_and_forward_the_query(ana):
    header = "createdAt,domain,shortCode,shortUrl,longUrl,title,tags,visits"
    report = upload(ana, table(header, f",,caf%C3%A9,https://s.example/caf%C3%A9,{SALE},,,0"))
    assert "cannot carry start times" in report["notes"][0]
    assert ana.get("/caf%C3%A9?a=1").location == f"{SALE}?a=1"
    upload(ana, json.dumps([{"shortCode": "off", "longUrl": SALE, "forwardQuery": False}]))
    assert ana.get("/off?a=1").location == SALE


def test_any_code_that_a_path_can_carry_can_be_visited_edited_and_deleted(server, ana):
    codes = ["go_", "-x1", "~me", "T&C", "a b", "a,b|c", "50%off", "why?", "#1", "c++", "v1."]
    codes += ["a//b", "a\\b", "<i>", "é" * 255]
    rows = [{"code": code, "url": f"{SALE}/{at}"} for at, code in enumerate(codes)]
    assert counts(upload(ana, json.dumps(rows))) == (len(codes), 0, 0)
    assert ana.get("/T&C").location == f"{SALE}/3"
    assert ana.get("/c++?a=1").location == "/c%2B%2B?a=1"
    for format in "csv", "jsonl":
        text = ana.get("/api/v1/export", params={"format": format}).body
        assert counts(upload(ana, text)) == (0, len(codes), 0)

    for code in codes:
        link = ana.patch(link_path(code), {"code": code, "url": MENU}).expect(200)
        path = link["short_url"].removeprefix(server.base_url)
        assert ana.get(path).location == MENU, code
        assert ana.get(path + "+").status == ana.get(link_path(code) + "/qr").status == 200
        ana.get(link_path(code) + "/stats").expect(200)
        ana.delete(link_path(code)).expect(204)
        assert ana.get(path).status == 410, code
        ana.post("/api/v1/links", {"url": SALE, "code": "new" + code + "!"}).expect(422)

    ana.patch(link_path("a,b|c"), {"code": "renamed"}).expect(200)
    for format in "csv", "jsonl":
        text = ana.get("/api/v1/export", params={"format": format}).body.decode()
        text = text.replace("renamed", format).replace("a%2Cb", "x%2Cb").replace("a,b|", "y,b|")
        [row] = upload(ana, text)["preview"]
        assert row["aliases"] == ["x,b|c" if format == "csv" else "y,b|c"]


def test_some_codes_are_never_imported(server, ana, bob):
    never = ["api/x", "%61pi", "..", "a/./b", "a/%2e%2e", "a%09b", "%FF", "#NAME?", "x" * 256]
    text = table("url,code", *(f"{SALE},{code}" for code in never))
    assert counts(import_text(server, text, status=1)) == (0, 0, len(never))

    bob.shorten(MENU, code="menu")
    text = table("url,code", *(f"{SALE},{code}" for code in ["menu.", "Menu)", "menu+"]))
    assert ["another owner's" in why for why in refusals(upload(ana, text)).values()] == [True] * 3
    assert ana.get("/menu.").location == MENU
    assert counts(import_text(server, text, "--owner", "ana")) == (3, 0, 0)
    assert ana.get("/menu+").status == 200
    assert counts(upload(bob, f"url,code\n{SALE},menu!")) == (1, 0, 0)


def test_the_code_is_found_as_it_was_printed(ana):
    assert list(by_code(upload(ana, f"key,domain,url\nk,d.example,{SALE}"), "url")) == ["k"]
    printed = {
        "docs/start": "docs/start",
        "guide.pdf": "guide.pdf",
        "v1.2/notes": "v1.2/notes",
        "s.example/a/b": "a/b",
        "https://s.example/qr1?r=qr": "qr1",
    }
    report = upload(ana, table("Short link,Destination URL", *(f"{p},{SALE}" for p in printed)))
    assert list(by_code(report, "url")) == list(printed.values())
    assert report["source_domains"] == ["s.example"]
    assert "Dub export cannot carry passwords" in report["notes"][0]
    assert list(by_code(upload(ana, f"url,alias\n{SALE},https://s.example/z"), "url")) == ["z"]
    report = upload(ana, table("url,code", f"{SALE}/1,NULL", f"{SALE}/2,-"), dry_run="true")
    assert [row["code"] for row in report["preview"]] == [None, None]


def test_a_column_that_may_matter_stops_the_import_until_it_is_settled(server, ana):
    for column, field in [
        ("Short ID", "code"),
        ("Ends on", "expires_at"),
        ("accessPin", "has_password"),
        ("is_suspended", "disabled"),
        ("Max uses", "max_visits"),
    ]:
        for text in f"url,{column}\n{SALE},", json.dumps([{"url": SALE, column: None}]):
            assert f"--map {field}={column} or" in upload(ana, text, status=422)["detail"]
            for cure in f"{field}={column}", f"{field}=", f"ignore={column}":
                assert upload(ana, text, map=cure, dry_run="true")["imported"] == 1
    assert exported(server) == []

    text = f"url,Country code,Notes,password,Private\n{SALE},DE,,,yes\n{SALE}/2,DE,,x,no"
    upload(ana, text, status=422)
    report = upload(ana, text, map="has_password=Private")
    assert [row["status"] for row in report["preview"]] == ["disabled"] * 2


def test_what_was_ended_or_closed_stays_so_and_losses_are_reported(ana):
    polr = table(
        "id,short_url,long_url,long_url_hash,ip,creator,clicks,secret_key,is_disabled,is_custom",
        f"1,open,{SALE},1,192.0.2.1,,3,,0,1",
        f"2,off,{SALE},1,192.0.2.1,,3,NULL,1,1",
        f"3,secret,{SALE},1,192.0.2.1,,3,9f3a,0,1",
    )
    report = upload(ana, polr)
    assert report["source"] == "Polr" and "9f3a" not in json.dumps(report)
    assert by_code(report, "status") == dict(open="active", off="disabled", secret="disabled")
    assert [code for code, _ in warnings(report)] == ["secret"]

    rows = {
        "over": {"expired_at": "2020-01-01"},
        "idle": {"is_active": False},
        "gone": {"deleted_at": "2020-01-01 10:00:00"},
        "ruled": {"hasRedirectRules": True},
        "phones": {"geo": {}, "ios": MENU},
        "plain": {"hasRedirectRules": False, "deviceLongUrls": {"ios": None}, "deleted_at": None},
    }
    report = upload(ana, json.dumps([{"code": code, "url": SALE} | rows[code] for code in rows]))
    statuses = ["expired", "disabled", "deleted", "active", "active", "active"]
    assert list(by_code(report, "status").values()) == statuses
    assert [code for code, why in warnings(report) if "rules" in why] == ["ruled", "phones"]


def test_a_cosmetic_cell_never_costs_a_link(ana):
    rows = {
        "long": ({"title": "я" * 630}, "title", "я" * 512),
        "bell": ({"title": "a\a\0b"}, "title", "a b"),
        "null": ({"title": "NULL"}, "title", None),
        "div": ({"clicks": "#DIV/0!"}, "clicks", 0),
        "objects": (
            {"tags": [{"id": 1, "name": "eu"}, {"tag": {"name": "x"}}]},
            "tags",
            ["eu", "x"],
        ),
        "ids": ({"tags": [7]}, "tags", []),
        "wide": ({"tags": ["é" * 99]}, "tags", ["é" * 64]),
        "many": ({"tags": [f"{n:02}" for n in range(60)]}, "tags", [f"{n:02}" for n in range(50)]),
        "when": ({"created": "soon"}, "status", "active"),
        "future": ({"created": "2999-01-01"}, "status", "active"),
    }
    report = upload(ana, json.dumps([{"code": code, "url": SALE} | rows[code][0] for code in rows]))
    assert [code for code, _ in warnings(report)] == list(rows)
    for code, (_, field, value) in rows.items():
        assert by_code(report, field)[code] == value

    # These decide who gets through.
    text = table("url,expires,max_visits,clicks", f"{SALE},soon,,", f"{SALE},,5,#DIV/0!")
    assert counts(upload(ana, text)) == (0, 0, 2)


def test_a_column_settles_its_own_dates(ana):
    def created(*dates):
        rows = (f"{SALE},c{at},{date}" for at, date in enumerate(dates))
        report = upload(ana, table("url,code,created", *rows), dry_run="true")
        return [time[:10] for time in by_code(report, "created_at").values()]

    assert created("02.03.2024", "14.05.2024") == ["2024-03-02", "2024-05-14"]
    assert created("2/3/24", "5/14/24") == ["2024-02-03", "2024-05-14"]
    assert created("02/03/2024", "14/05/2024", "05/15/2024") == ["2024-05-14", "2024-05-15"]
    assert created("02.03.24", "14.05.24") == []
    assert upload(ana, f"url,created,expires\n{SALE},14.05.2024,02.03.2099")["refused"] == 1


def test_pieces_hand_on_the_encoding_the_date_order_and_the_rows_number(ana):
    rows = [f"{SALE},c{n},{'🍕é' * 50},{'02' if n else '14'}.03.2024" for n in range(900)]
    body = table("url,code,title,created", *rows, ",last,,").encode("utf-16")
    reports = in_pieces(ana, body, 100_001, encoding="utf-16")
    assert len(reports) > 2 and sum(report["imported"] for report in reports) == 900
    assert [(row["line"], row["row"]) for row in reports[-1]["refusals"]] == [(902, 901)]
    link = ana.get(link_path("c899")).json
    assert (link["title"], link["created_at"]) == ("🍕é" * 50, "2024-03-02T00:00:00Z")


def test_other_encodings_are_read_and_other_formats_named(tinyhop):
    def run(content, *options, status=0):
        (tinyhop.folder / "links").write_bytes(content)
        return tinyhop.run("import", "links", *options, status=status)

    for at, encoding in enumerate(["windows-1252", "utf-16", "utf-16be"]):
        content = f"url\tcode\ttitle\r\n{SALE}\té{at}\t€ 5\r\n".encode(encoding)
        assert "--encoding" in run(content, status=1).stderr
        run(content, "--encoding", encoding)
    assert {(link["code"][0], link["title"]) for link in exported(tinyhop)} == {("é", "€ 5")}
    assert "not a known encoding" in run(b"", "--encoding", "ascii//IGNORE", status=1).stderr
    assert "is not ascii" in run(b"url\n\xe9", "--encoding", "ascii", status=1).stderr

    workbook = io.BytesIO()
    with zipfile.ZipFile(workbook, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
    dump = f"-- MySQL dump\nCREATE TABLE t (\nurl,\nkeyword);\nINSERT INTO t VALUES ('{SALE}','a');"
    for content, words in [
        (workbook.getvalue(), 'an Excel workbook (.xlsx); save the sheet as "CSV UTF-8"'),
        (dump.encode(), "an SQL dump; export the table of links as CSV"),
        (gzip.compress(b"url\n"), "a gzip archive"),
    ]:
        assert words in run(content, status=1).stderr


def test_a_bad_json_row_is_named_and_given_back_and_missing_pages_too(server, ana):
    def shlink(page):
        data = [{"shortCode": f"p{page}", "longUrl": SALE}]
        pagination = {"currentPage": page, "pagesCount": 4}
        return json.dumps({"shortUrls": {"data": data, "pagination": pagination}})

    assert "lacks pages 2 to 4 of 4" in server.run("import", "-", stdin=shlink(1)).stdout
    assert "lacks page 2 of 4" in upload(ana, shlink(4) + shlink(1) + shlink(3))["notes"][-1]
    assert "lacks" not in str(upload(ana, "\n".join(map(shlink, [2, 1, 4, 3])))["notes"])
    sink = {"links": [{"slug": "s", "url": SALE}], "list_complete": False}
    assert "more pages follow" in upload(ana, json.dumps(sink))["notes"][0]

    links = [kutt("good", SALE), kutt("bad", "nonsense"), kutt("good", MENU)]
    options = ["--refused", "refused.jsonl"]
    done = server.run("import", "-", *options, stdin=json.dumps({"data": links}), status=1)
    assert 'row 2, "bad": url: ' in done.stderr and 'row 3, "good": code: ' in done.stderr
    lines = (server.folder / "refused.jsonl").read_text().splitlines()
    assert list(map(json.loads, lines)) == links[1:]
    done = server.run("import", "refused.jsonl", *options, status=1)
    assert "must not be the file" in done.stderr


def test_the_refused_rows_can_be_mended_and_imported(ana):
    bad = 'nonsense;b;"one;\r\ntwo"'
    report = upload(ana, f"My links\r\nurl;code;title\r\n{SALE};a;\r\n{bad}\r\n")
    assert report["refused_rows"] == f"url;code;title\n{bad}\n"
    assert counts(upload(ana, report["refused_rows"].replace("nonsense", SALE))) == (1, 0, 0)


def test_a_custom_domain_is_kept_or_chosen(ana, admin):
    for name in "go.example", "new.example":
        add_domain(admin, name)
    text = table(
        "Link,Custom Link,Destination URL",
        f"bit.example/3xYz,go.example/menu,{SALE}/menu",
        f"bit.example/4aBc,,{SALE}",
    )
    report = upload(ana, text, keep_domains="true")
    assert by_code(report, "domain") == {"menu": "go.example"} and report["refused"] == 1
    assert ana.visit("3xYz", {"Host": "go.example"}).location == f"{SALE}/menu"
    report = upload(ana, text, keep_domains="true", domain="new.example")
    assert by_code(report, "domain") == {"4aBc": "new.example"} and report["present"] == 1
    assert by_code(upload(ana, text, domain="new.example"), "domain") == {"menu": "new.example"}
    upload(ana, text, domain="unknown.example", status=422)


def test_rows_without_a_header_may_be_short(ana):
    text = table(f"{SALE}/1", f"{SALE}/2;b;Two", f"{SALE}/3;c;Three", f"{SALE}/4;d", f"{SALE};e;;x")
    report = upload(ana, text, map="url=1,code=2,title=3")
    assert [row["title"] for row in report["preview"]] == [None, "Two", "Three", None, None]
    [(_, without_code), (too_wide, _)] = warnings(report)
    assert "gets a new one" in without_code and too_wide == "e"


def test_an_in_app_browser_is_a_person_and_matches_rules(ana):
    agent = (
        "Mozilla/5.0 (Linux; Android 14; Pixel 8; wv) AppleWebKit/537.36 (KHTML, like Gecko) "
        "Version/4.0 Chrome/130.0.0.0 Mobile Safari/537.36 TTID/600000@shop_android_10.1"
    )
    ana.shorten(SALE, code="app", rules=[{"systems": ["Android"], "url": MENU}], max_visits=5)
    assert ana.visit("app", {"User-Agent": agent}).location == MENU
    assert ana.visit("app", {"User-Agent": agent + " (ops@example.org)"}).location is None
    eventually(lambda: ana.get(link_path("app")).json["clicks"] == 1)


def test_a_code_with_a_plus_sign_and_a_preview_never_take_each_others_visits(ana, bob):
    upload(ana, table("url,code", f"{SALE},disney+", f"{SALE},menu").encode())
    bob.post("/api/v1/links", {"url": MENU, "code": "disney"}).expect(409)
    assert len(refusals(upload(bob, table("url,code", f"{SALE},menu+.").encode()))) == 1


def test_further_ways_to_say_closed_never_come_in_open(ana):
    for column in "link_status", "State", "Published", "is_public", "Expires,End date":
        body = table(f"url,{column}", f"{SALE},").encode()
        assert "may hold" in ana.post("/api/v1/import", body=body).expect(422)["detail"], column
    rows = table("url,code,is_banned,Active", f"{SALE},a,1,yes", f"{SALE},b,0,expired")
    assert by_code(upload(ana, rows.encode()), "status") == {"a": "blocked", "b": "disabled"}


def test_a_printed_code_is_not_replaced_without_a_word(ana):
    marked = table("code,url", f"menu,{MENU}").encode("utf-8-sig")
    reply = ana.post("/api/v1/import", body=marked, params={"encoding": "windows-1252"})
    assert "UTF-8" in reply.expect(400)["detail"]
    [(_, reason)] = warnings(upload(ana, table("code,url", f"N/A,{SALE}").encode()))
    assert "gets a new one" in reason
