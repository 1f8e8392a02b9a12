import type { MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";

const loopbackHost = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

/** Turns away other web pages even if they learn the URL. The Host check is what stops DNS rebinding. */
export const ownPageOnly: MiddlewareHandler = async (c, next) => {
  const host = c.req.header("host") ?? "";
  const origin = c.req.header("origin");
  // Browsers name the origin of every POST, but not of a page's own GETs.
  const isOwnOrigin = origin === undefined ? c.req.method === "GET" : origin === `http://${host}`;
  const isEmbedded =
    /^(cross|same)-site$/.test(c.req.header("sec-fetch-site") ?? "") && c.req.header("sec-fetch-dest") !== "document";
  if (!loopbackHost.test(host) || !isOwnOrigin || isEmbedded) {
    return c.text("The preview answers only its own page, on 127.0.0.1.", 403);
  }
  c.header("cache-control", "no-store");
  return next();
};

export const lockedDown = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'", "data:"],
    connectSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
    requireTrustedTypesFor: ["'script'"],
  },
  referrerPolicy: "same-origin",
  strictTransportSecurity: false,
  xFrameOptions: "DENY",
});
