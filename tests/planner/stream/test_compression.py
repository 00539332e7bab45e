import pytest
from websockets.extensions.permessage_deflate import ClientPerMessageDeflateFactory
from websockets.sync.client import connect


@pytest.mark.parametrize("window_bits", [None, 9])
def test_viewers_get_the_same_frames_with_and_without_compression(live_app, window_bits):
    run_id = live_app.submit(live_app.example("depot"), algorithms=["nearest"], replications=1)
    url = f"{live_app.url.replace('http', 'ws')}/ws/runs/{run_id}/"
    headers = {"Authorization": f"Token {live_app.token}"}
    options = {"additional_headers": headers, "compression": None, "max_size": None, "proxy": None}
    with connect(url, **options) as plain:
        expected = list(plain)
    for bits in (15, window_bits):  # The second viewer meets what was deflated for the first.
        offer = ClientPerMessageDeflateFactory(server_max_window_bits=bits)
        with connect(url, extensions=[offer], **options) as compressed:
            assert "permessage-deflate" in compressed.response.headers["Sec-WebSocket-Extensions"]
            assert list(compressed) == expected
