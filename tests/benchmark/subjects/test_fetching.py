import socket

from aiohttp import web

from fetchproof.benchmark.server.listening import Listener
from fetchproof.benchmark.subjects.fetching import open_client
from fetchproof.benchmark.subjects.transcripts import Transcript


async def test_a_redirect_is_followed_on_the_site_and_not_off_it():
    site, other = (socket.create_server(("127.0.0.1", 0)) for _ in range(2))
    origin, elsewhere = (f"http://127.0.0.1:{one.getsockname()[1]}" for one in (site, other))
    onward, asked = {"/old": "/new", "/away": f"{elsewhere}/private", "/loop": "/loop"}, []

    async def answer(request):
        asked.append(request.path)
        if request.path in onward:
            return web.Response(status=302, headers={"Location": onward[request.path]})
        return web.Response(text="here")

    listener = Listener(answer)
    await listener.attach(site)
    await listener.attach(other)
    async with open_client(origin, Transcript("test", "1", "")) as get:
        pages = [await get(path) for path in onward]
    await listener.close()
    assert [(page.status, page.text) for page in pages] == [(200, "here"), (0, ""), (302, "")]
    assert "/private" not in asked
