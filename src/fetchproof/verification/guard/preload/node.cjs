// Runs first in each Node under guard: leads fetch, http and https to the recorder, and notes connections.
const channels = require("diagnostics_channel");
const fs = require("fs");
const http = require("http");
const https = require("https");
const net = require("net");
const tls = require("tls");

const recorder = new URL(process.env.FETCHPROOF_PROXY || "http://127.0.0.1");

function note({ remoteAddress, remotePort }) {
  if (!remotePort || String(remotePort) === recorder.port) return;
  try {
    fs.appendFileSync(process.env.FETCHPROOF_CONNECTIONS, `${remoteAddress} ${remotePort}\n`);
  } catch {
    // The recording has ended, and the program must go on.
  }
}

function tunnel(host, port, options, done) {
  const path = `${net.isIPv6(host) ? `[${host}]` : host}:${port}`;
  http
    .request({ method: "CONNECT", path, createConnection: () => net.connect(recorder.port, recorder.hostname) })
    .once("error", done)
    .once("connect", (_, socket) => {
      if (!options) return done(null, socket);
      const secure = tls.connect({ ...options, socket, host, servername: net.isIP(host) ? undefined : host });
      secure.once("error", done).once("secureConnect", () => done(null, secure.off("error", done)));
    })
    .end();
}

function leadAgent(agent, isSecure) {
  const direct = agent.createConnection;
  agent.createConnection = (options, done) => {
    // Libraries such as axios read the variables themselves.
    if (options.socketPath || String(options.port) === recorder.port) return direct.call(agent, options, done);
    tunnel(options.host, options.port, isSecure && options, done);
  };
}

function leadFetch(builtIn) {
  const key = Symbol.for("undici.globalDispatcher.1");
  const connect = ({ hostname, port, protocol }, done) => {
    const isSecure = protocol === "https:";
    tunnel(hostname.replace(/[[\]]/g, ""), port || (isSecure ? 443 : 80), isSecure && {}, done);
  };
  let isFirst = true;
  globalThis.fetch = function fetch(...all) {
    // Naming Response loads undici, which makes its default agent. A proxy that the program set is left alone.
    if (isFirst && Response && /^_?Agent$/.test(globalThis[key]?.constructor.name)) {
      globalThis[key] = new globalThis[key].constructor({ connect });
    }
    isFirst = false;
    return builtIn.apply(this, all);
  };
}

channels.subscribe?.("undici:client:connected", ({ socket }) => note(socket));
channels.subscribe?.("http.client.response.finish", ({ response }) => {
  if (response.statusCode !== 101) note(response.socket);
});

// Later versions follow NODE_USE_ENV_PROXY.
if (recorder.port && !process.allowedNodeEnvironmentFlags.has("--use-env-proxy")) {
  leadAgent(http.globalAgent, false);
  leadAgent(https.globalAgent, true);
  if (globalThis.fetch) leadFetch(globalThis.fetch);
}
