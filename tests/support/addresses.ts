export const SITE_PORT = 18431;
export const HOST_PORT = 18432;
export const SITE = `http://127.0.0.1:${SITE_PORT}/dist/`;

/** A second origin, for pages that embed the site. */
export const HOST = `http://localhost:${HOST_PORT}/`;
