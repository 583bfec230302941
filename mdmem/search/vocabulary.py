"""What programmers also call a thing."""

from functools import cache

from mdmem.index.analysis import analyse

# A word and its short forms stand for each other.
_SAME = """
authentication:auth:authn authorization:auth:authz configuration:config:conf database:db dependency:dep
documentation:doc environment:env kubernetes:k8s postgresql:postgres:pg mongodb:mongo javascript:js typescript:ts
repository:repo directory:dir:folder production:prod development:dev performance:perf specification:spec
parameter:param argument:arg certificate:cert internationalization:i18n localization:l10n accessibility:a11y
asynchronous:async application:app administrator:admin library:lib package:pkg regex:regexp timezone:tz
image:picture:photo login:signin logout:signout email:mail delete:remove:erase
"""
# A kind of thing stands for the usual products of that kind: "which database do we use?"
_KINDS = """
database:postgresql:postgres:mysql:mariadb:sqlite:mongodb:dynamodb:cassandra:cockroachdb:clickhouse
broker:kafka:rabbitmq:sqs:nats:activemq:pubsub queue:kafka:rabbitmq:sqs:nats:celery:sidekiq
cache:redis:memcached:varnish container:docker:podman:kubernetes cloud:aws:azure:gcp
frontend:react:vue:angular:svelte framework:django:flask:fastapi:rails:laravel:nextjs:react:vue:angular
orm:sqlalchemy:prisma:hibernate:sequelize:activerecord linter:ruff:eslint:pylint:flake8:clippy:rubocop
formatter:prettier:ruff:gofmt:rustfmt bundler:webpack:vite:esbuild:rollup proxy:nginx:haproxy:envoy:traefik
monitoring:prometheus:grafana:datadog:sentry infrastructure:terraform:pulumi:cloudformation:ansible
"""


@cache
def other_names() -> dict[str, list[str]]:
    """By term."""
    found: dict[str, list[str]] = {}
    for table in (_SAME, _KINDS):
        for group in table.split():
            terms = [analyse(word).parts[0] for word in group.split(":")]
            for term in terms if table is _SAME else terms[:1]:
                found.setdefault(term, []).extend(other for other in terms if other != term)
    return found
