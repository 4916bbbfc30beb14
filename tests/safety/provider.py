"""A stand-in OpenID Connect provider on loopback, which signs in whoever the test says."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key, self.email, self.request = RSAKey.generate_key(2048, {"kid": "test"}), None, {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, address = self.server, urlsplit(self.path)
        if address.path == "/authorize":
            provider.request = asked = dict(parse_qsl(address.query))
            self.send_response(302)
            self.send_header("Location", f"{asked['redirect_uri']}?{urlencode({'code': 'a', 'state': asked['state']})}")
            self.end_headers()
        elif address.path == "/keys":
            self.reply(keys=[provider.key.as_dict(private=False)])
        else:
            paths = {
                "issuer": "",
                "authorization_endpoint": "/authorize",
                "token_endpoint": "/token",
                "jwks_uri": "/keys",
            }
            self.reply(**{name: provider.url + path for name, path in paths.items()})

    def do_POST(self):
        provider, now = self.server, int(time.time())
        self.rfile.read(int(self.headers["Content-Length"]))
        claims = {"iss": provider.url, "aud": "test", "iat": now, "exp": now + 600, "nonce": provider.request["nonce"]}
        claims |= {"sub": provider.email, "email": provider.email}
        token = jwt.encode({"alg": "RS256", "kid": "test"}, claims, provider.key)
        self.reply(access_token="a", token_type="Bearer", id_token=token)

    def reply(self, **body):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
