export const SITE_PORT = Number(process.env.FABRICALC_TEST_PORT ?? 18431);
export const HOST_PORT = SITE_PORT + 1;
export const SITE = `http://127.0.0.1:${SITE_PORT}/dist/`;

/** A second origin, for pages that embed the site. */
export const HOST = `http://localhost:${HOST_PORT}/`;
