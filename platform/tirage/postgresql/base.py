"""Django's PostgreSQL backend, less some costs of writing each query's SQL."""

from django.db.backends.base.operations import BaseDatabaseOperations
from django.db.backends.postgresql import base, operations


class DatabaseOperations(operations.DatabaseOperations):
    compiler_module = "tirage.postgresql.compiler"
    # Only generic relations, of which there are none, join columns of two types and need a cast.
    prepare_join_on_clause = BaseDatabaseOperations.prepare_join_on_clause


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations
