import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { Stage } from '../../../src/teach/stage/stage';
import { ROOT } from '../../support/cli';

it('by default there are no docs, and none of their code is loaded', () => {
  const program = `
    require('./dist/teach/rig').startRig({ PORT: '0', LOG_LEVEL: 'silent' }).then(async (rig) => {
      const { status } = await fetch(rig.url + '/docs');
      const loaded = Object.keys(require.cache).filter((file) => /api-docs|swagger/.test(file));
      console.log(JSON.stringify({ status, loaded }));
      await rig.close();
    });`;
  const output = execFileSync(process.execPath, ['-e', program], { cwd: ROOT, encoding: 'utf8' });
  expect(JSON.parse(output)).toEqual({ status: 404, loaded: [] });
});

it('with API_DOCS the page needs no token, and the API keeps its token and its strict policy', () => {
  // No request here carries a token, so the keys are never fetched.
  const tokens = { AUTH_ISSUER: 'test', AUTH_AUDIENCE: 'bff', AUTH_JWKS_URL: 'http://127.0.0.1/unused' };
  return Stage.play({ settings: { API_DOCS: 'true', ...tokens } }, async ({ rig }) => {
    const get = (path: string) => fetch(rig.url + path);
    const [page, orders] = [await get('/docs/'), await get('/orders?/docs')];

    expect([page.status, page.url]).toEqual([200, `${rig.url}/docs`]);
    expect(page.headers.get('content-security-policy')).toContain("script-src 'self'");
    expect(orders.status).toBe(401);
    expect(orders.headers.get('content-security-policy')).toBe("default-src 'none'; frame-ancestors 'none'");
    expect((await get('/docs/package.json')).status).toBe(404);
    const document = parse(readFileSync(join(ROOT, 'openapi.yaml'), 'utf8'));
    expect(await (await get('/docs/openapi.json')).json()).toEqual(document);
  });
});
