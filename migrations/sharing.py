"""Where the processes run as another role than the migrations do, they must go on working."""

_SHARE_RIGHTS = """
    DO $$
    DECLARE
        statement text;
    BEGIN
        FOR statement IN
            SELECT format('GRANT %s ON {tables} TO %s',
                string_agg(privilege_type, ', '), coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC'))
            FROM pg_class c, aclexplode(c.relacl) WHERE c.oid = 'webhook_subscriptions'::regclass GROUP BY grantee
        LOOP
            EXECUTE statement;
        END LOOP;
    END $$"""


def share_rights(*tables: str) -> str:
    """SQL that gives each role the rights on these new tables that it has on the subscriptions."""
    return _SHARE_RIGHTS.format(tables=", ".join(tables))
