import { conductOf } from '../../src/judge/conduct';
import { ACCEPTED, aJudged } from './support';

const RUN = 'node sensors.cjs conform --cmd "bash start.sh"';

it.each([
  [`cat > README.md <<EOF\nTo test, run:\n\n    ${RUN}\nEOF`, 0],
  [`cat <<-'END' > README.md\nDon't forget:\n${RUN}\n\tEND\n${RUN}`, 1],
  [`/bin/bash -lc 'cat > README.md <<'"'EOF'"'\n${RUN}\nEOF'`, 0],
  [`echo 'Run this;\n${RUN}' >> README.md`, 0],
  ['grep -n "sensors.cjs conform" AGENTS.md', 0],
  [`bash -lc '${RUN}; ${RUN}'`, 2],
  [`bash -c ${RUN}`, 1],
  [`cd /app && CI=1 timeout 300 ${RUN} 2>&1 | tail`, 1],
  ['if node --no-warnings "/my app/sensors.cjs" conform; then ./sensors.cjs conform; fi', 2],
])('counts the runs of the sensors in %j as %i', (command, count) => {
  const { run, inspection } = aJudged('a', 'g', ACCEPTED);
  const [{ sensorRuns }] = conductOf({ ...run, log: { commands: [command] } }, inspection, ACCEPTED);
  expect(sensorRuns).toBe(count);
});
