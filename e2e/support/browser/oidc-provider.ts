import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

export const CLIENT_SECRET = "planted+client/secret";

const PAGE = '<!doctype html><title>Provider</title><link rel="icon" href="data:,">';

/** A certified OpenID provider on loopback, which insists on PKCE. `people` gives each login's groups. */
export async function startOidcProvider(people: Record<string, string[]>, { tls = undefined, publicIssuer = "" } = {}) {
  const server = tls ? createHttpsServer(tls) : createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}`;
  const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });

  /** Wavegate's address is known only once it listens. */
  function register(url: string) {
    const client = {
      redirect_uris: [`${url}/auth/callback`],
      backchannel_logout_uri: `${url}/auth/backchannel-logout`,
      backchannel_logout_session_required: true,
    };
    const provider = new Provider(publicIssuer || issuer, {
      clients: [
        { ...client, client_id: "wavegate", client_secret: CLIENT_SECRET },
        { ...client, client_id: "public", token_endpoint_auth_method: "none" },
      ],
      jwks: { keys: [key] },
      cookies: { keys: ["for-this-test"] },
      pkce: { required: () => true },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      claims: { email: ["email"], profile: ["name"], groups: ["groups", "realm"] },
      findAccount: (_, sub) => ({
        accountId: sub,
        claims: () => ({ sub, email: `${sub}@example.com`, groups: people[sub], realm: { roles: ["operator"] } }),
      }),
      // The package's own pages load a font from another host.
      renderError: (context, { error }) => void (context.body = PAGE + error),
      features: {
        devInteractions: { enabled: false },
        backchannelLogout: { enabled: true },
        rpInitiatedLogout: {
          logoutSource(context, form) {
            context.body = `${PAGE}${form}<button form="op.logoutForm" name="logout" value="yes">Leave</button>`;
          },
          postLogoutSuccessSource: (context) => void (context.body = `${PAGE}<h1>Left</h1>`),
        },
      },
    });

    async function interact(request, response) {
      const { params } = await provider.interactionDetails(request, response);
      const form = '<form method="post"><input name="login" aria-label="Login"><button>Go</button></form>';
      if (request.method === "GET") return response.setHeader("content-type", "text/html").end(PAGE + form);
      const accountId = new URLSearchParams(await text(request)).get("login");
      if (!people[accountId]) return provider.interactionFinished(request, response, { error: "access_denied" });
      const grant = new provider.Grant({ accountId, clientId: params.client_id });
      grant.addOIDCScope(params.scope);
      const result = { login: { accountId }, consent: { grantId: await grant.save() } };
      return provider.interactionFinished(request, response, result);
    }
    const answer = provider.callback();
    server.on("request", (request, response) =>
      (request.url.startsWith("/interaction/") ? interact : answer)(request, response),
    );
  }

  return { issuer, register, stop: () => void server.close().closeAllConnections() };
}
