"""Codes and searches as people type and paste them."""

from client import link_path

URL = "https://example.com/"


def test_a_chosen_code_is_found_in_any_case_and_protected_in_both_orders(server, ana, bob):
    server.public.visit("openday").expect(404)
    ana.shorten(URL + "open", code="OpenDay")
    ana.shorten(URL + "tea", code="tea")
    ana.shorten(URL + "strasse", code="ÜberUns")
    for typed in "openday", "OPENDAY", "openDay).":
        assert server.public.visit(typed).location == URL + "open"
    assert server.public.visit("überuns").location == URL + "strasse"
    for code in "openday", "OPENDAY", "Tea", "überuns":
        refusal = bob.post("/api/v1/links", {"url": URL, "code": code}).expect(409)
        assert "letter case" in refusal["detail"]

    ana.patch(link_path("OpenDay"), {"code": "NewDay", "url": URL + "new"}).expect(200)
    for typed in "openday", "newday":
        assert server.public.visit(typed).location == URL + "new"
    ana.patch(link_path("NewDay"), {"owner": "bob"}).expect(200)
    ana.post("/api/v1/links", {"url": URL, "code": "newday"}).expect(409)
    bob.delete(link_path("NewDay") + "?purge=true").expect(204)
    server.public.visit("newday").expect(410)


def test_a_generated_code_gains_no_spelling(server, ana):
    codes = [ana.shorten(f"{URL}{number}")["code"] for number in range(8)]
    server.public.visit(next(code for code in codes if code != code.lower()).lower()).expect(404)
    renamed = next(code for code in codes if code != code.lower())
    ana.patch(link_path(renamed), {"code": "chosen"}).expect(200)
    server.public.visit(renamed.lower()).expect(404)


def test_a_former_owner_cannot_take_a_spelling_of_a_pair(ana, bob):
    for code in "Sale", "SALE":
        bob.shorten(URL, code=code)
    for code in "Sale", "SALE":
        bob.patch(link_path(code), {"owner": "ana"}).expect(200)
    bob.post("/api/v1/links", {"url": URL, "code": "sale"}).expect(409)


def test_a_pair_keeps_working_and_an_ambiguous_spelling_finds_neither(server, ana):
    ana.shorten(URL + "1", code="aB3")
    assert server.public.visit("ab3").location == URL + "1"
    ana.shorten(URL + "2", code="Ab3")
    assert [server.public.visit(code).location for code in ("aB3", "Ab3")] == [URL + "1", URL + "2"]
    for typed in "ab3", "AB3":
        server.public.visit(typed).expect(404)
    ana.shorten(URL + "3", code="ab3")
    assert server.public.visit("AB3").location == URL + "3"


def test_the_debris_of_copying_is_passed_over(server, ana, admin):
    assert ana.shorten(URL, code=" guide\n")["code"] == "guide"
    for typed in "guide ", " guide", "guide\r\n", "guide\u00a0", "guide.\u200b", "Guide**":
        assert server.public.visit(typed).location == URL, typed

    for name in "b.example", "www.c.example":
        admin.post("/api/v1/admin/domains", {"name": name}).expect(201)
        ana.shorten(URL + name, code="guide", domain=name)
    for host, name in ("www.b.example", "b.example"), ("c.example", "www.c.example"):
        assert server.public.visit("guide", {"Host": host}).location == URL + name


def test_a_search_finds_what_people_paste(server, ana, admin):
    admin.post("/api/v1/admin/domains", {"name": "b.example"}).expect(201)
    short = ana.shorten(URL + "1", code="Menu", title="Spring tea and cake list")["short_url"]
    ana.shorten(URL + "2", code="Menu", domain="b.example")
    ana.shorten(URL + "wiki/Москва", code="city")
    ana.shorten("https://bücher.example/Übersicht", code="books")
    ana.shorten(
        URL + "menu/x", code="rule", rules=[{"url": "https://apps.example/", "devices": ["tv"]}]
    )

    def found(text):
        links = ana.get("/api/v1/links", params={"q": text}).expect(200)["links"]
        return sorted(link["code"] + (link["domain"] or "") for link in links)

    assert found(short) == found(short.removeprefix("http://").lower()) == ["Menu"]
    assert found(short.replace("127.0.0.1", "b.example")) == ["Menub.example"]
    assert found("/menu") == ["Menu", "Menub.example", "rule"]
    assert found("cake  spring") == ["Menu"]
    assert found("cake autumn") == []
    assert found("Москва") == found("москва") == ["city"]
    assert found("übersicht") == found("bücher.example") == ["books"]
    assert found("apps.example") == ["rule"]
