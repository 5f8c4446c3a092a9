from tests.access.table import NOBODY, Row

# Single sign-on is off here. tests/sso/ tries the same addresses on a site that has it.
ROWS = [
    Row("sso-start", NOBODY),
    Row("sso-return", NOBODY),
    Row("sso-connection", NOBODY),
    Row("sso-connection", NOBODY, post={}),
]
