"""Schemathesis, on every route that takes input. The page's are not in the published schema."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis.checks import not_a_server_error

from faultlens.serving import routes
from faultlens.serving.guard import UPLOAD, digest
from faultlens.serving.page import page_routes
from faultlens.store.folder import home
from faultlens.store.reviews import Reviews


@pytest.fixture
def every_route(pipeline):
    api = routes.make_api(pipeline, digest("key"), home())
    for route in page_routes(pipeline, Reviews(home())).routes:
        api.add_api_route(route.path, route.endpoint, methods=route.methods)
    binary = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    described = api.openapi()
    described["paths"][UPLOAD]["post"]["requestBody"] = {"content": binary, "required": True}
    schema = schemathesis.openapi.from_dict(described)
    schema.app = api
    return schema


def test_no_request_gets_a_server_error(every_route):
    statuses = set()
    for operation in every_route.get_all_operations():
        for mode in schemathesis.GenerationMode:
            if mode == schemathesis.GenerationMode.POSITIVE or operation.ok().body:
                statuses |= fuzz(operation.ok().as_strategy(generation_mode=mode))

    assert {200, 422} <= statuses
    assert not statuses & {401, 403}


def fuzz(cases) -> set[int]:
    statuses = set()

    @settings(
        max_examples=25,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(cases)
    def call(case):
        response = case.call(headers={"Authorization": "Bearer key"})
        case.validate_response(response, checks=[not_a_server_error])
        statuses.add(response.status_code)

    call()
    return statuses
