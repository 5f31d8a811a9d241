import { exec } from 'node:child_process';
import { tmpdir } from 'node:os';
import { promisify } from 'node:util';
import { usePrograms } from '../../support/long-running';
import { BIN } from '../../support/cli';

const start = usePrograms();
const paste = async (line: string) =>
  (await promisify(exec)(line, { env: { PATH: process.env.PATH } })).stdout;

it("the demo's curl lines work as pasted, more than once", async () => {
  const demo = start([BIN, 'demo'], { cwd: tmpdir(), env: { PORT: '0' } });
  await demo.says('Ctrl-C');
  const [search, order, slowOrder, followed, list] = demo.output().match(/^ +curl .*$/gm)!;

  for (const round of [1, 2]) {
    expect(JSON.parse(await paste(search))).toHaveLength(5);
    expect(await paste(order)).toMatch(/^HTTP\/1.1 201/);
    expect(await paste(slowOrder)).toMatch(/^HTTP\/1.1 202[^]*^link: <\/monitor\//im);
    const { response } = JSON.parse(await paste(followed));
    const orders = JSON.parse(await paste(list));

    expect(orders).toHaveLength(3 * round);
    expect(response).toMatchObject({ statusCode: 201, body: { id: orders.at(-1).id } });
  }
});
