from tests.client.session.conftest import home, server_address  # noqa: F401
