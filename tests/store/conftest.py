from tests.support.records import database_url, postgres, records  # noqa: F401
