from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from visitant.store.tables import tokens

DAY = timedelta(days=1)


def test_a_token_works_until_it_is_revoked_and_only_its_hash_is_kept(records):
    token, secret = records.tokens.issue("api", "read", "Dashboard")
    found = records.tokens.check(secret, "api")
    assert (found.id, found.role, found.label) == (token.id, "read", "Dashboard")
    assert records.tokens.check(secret[:-1], "api") is None
    assert records.tokens.check(token.id, "api") is None
    with records.database.read() as connection:
        assert secret[4:] not in str(tuple(connection.execute(tokens.select()).one()))

    assert records.tokens.revoke(token.id)
    assert records.tokens.check(secret, "api") is None
    assert not records.tokens.revoke(token.id)


def test_a_link_starts_one_session_and_is_no_token_itself(records):
    _, link = records.tokens.issue("link", "admin", lifetime=DAY)
    assert records.tokens.check(link, "api") is None
    with ThreadPoolExecutor(4) as pool:
        ((_, session),) = filter(None, pool.map(lambda _: records.tokens.redeem(link, DAY), range(4)))
    assert records.tokens.check(session, "session").role == "admin"
    assert records.tokens.redeem(session, DAY) is None


def test_an_expired_link_is_worthless(records):
    _, link = records.tokens.issue("link", "admin", lifetime=timedelta(0))
    assert records.tokens.redeem(link, DAY) is None
    assert records.tokens.valid() == []
