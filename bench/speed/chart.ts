import { isHeadline, medianOf, nameOf, type Results, rounded } from './report';

const [LEFT, BARS_WIDTH, TOP, ROW] = [170, 420, 44, 30];

/** The headline's requests per second as bars, each with a whisker from its slowest round to its fastest. */
export function chart({ cells }: Results): string {
  const rows = cells.filter((cell) => isHeadline(cell) && cell.rounds.length > 0);
  const most = Math.max(...rows.flatMap(({ rounds }) => rounds.map(({ perSecond }) => perSecond)));
  const x = (value: number) => Math.round(LEFT + (BARS_WIDTH * value) / most);
  const bars = rows.map((cell, at) => {
    const [y, value, all] = [
      TOP + at * ROW,
      medianOf(cell, 'perSecond'),
      cell.rounds.map(({ perSecond }) => perSecond),
    ];
    return [
      `<text x="${LEFT - 10}" y="${y + 15}" text-anchor="end">${nameOf(cell.contender)}</text>`,
      `<rect x="${LEFT}" y="${y}" width="${x(value) - LEFT}" height="20" fill="${cell.contender.startsWith('ours') ? '#1f6feb' : '#afb8c1'}"/>`,
      `<path d="M${x(Math.min(...all))} ${y + 10}H${x(Math.max(...all))}" stroke="#24292f"/>`,
      `<text x="${x(Math.max(...all)) + 8}" y="${y + 15}">${rounded(value)}</text>`,
    ].join('');
  });
  const size = `width="660" height="${TOP + rows.length * ROW + 6}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="14" fill="#24292f" role="img">`,
    `<rect ${size} fill="#fff"/>`,
    '<text x="12" y="24" font-weight="bold">Searches per second on one core (10 products, 64 connections)</text>',
    ...bars,
    '</svg>\n',
  ].join('\n');
}
