import { colors, createColors } from '../colors';
import { captionOf, LANE_NAMES, rowsOf, toneOf } from './rows';
import { duration, oneLine } from '../text';
import { LANES, type TimelineEvent } from './timeline';

export interface ConsoleTimelineOptions {
  color?: boolean;
  maxRows?: number;
  /** Columns for a whole line. */
  width?: number;
  /** Also print each event's headers and body, under its label. */
  details?: boolean;
}

const TIME_WIDTH = 8;
const LANE_WIDTH = 9;
const LIFELINES = LANES.map(() => '│').join(' '.repeat(LANE_WIDTH - 1));
const COLORS = { good: 'green', warn: 'yellow', bad: 'red', record: 'magenta', plain: 'reset' } as const;

function arrow({ from, to, kind }: TimelineEvent): string {
  const start = LANES.indexOf(from) * LANE_WIDTH;
  const end = LANES.indexOf(to) * LANE_WIDTH;
  const fault = kind === 'fault';
  const shaft = (kind === 'response' || kind === 'ack' ? '╌' : '─').repeat(Math.abs(end - start));
  let drawn = fault ? '×' : '•';
  if (start < end) drawn = `├${shaft.slice(2)}${fault ? '×' : '>'}│`;
  if (start > end) drawn = `│${fault ? '×' : '<'}${shaft.slice(2)}┤`;
  const left = Math.min(start, end);
  return LIFELINES.slice(0, left) + drawn + LIFELINES.slice(left + drawn.length);
}

function heading(): string {
  return LANES.reduce((line, lane, index) => {
    const name = LANE_NAMES[lane];
    return line.padEnd(TIME_WIDTH + 1 + index * LANE_WIDTH - Math.floor(name.length / 2)) + name;
  }, '');
}

/** One exchange as lines for a terminal, with nothing in them that a terminal would obey. */
export function timelineLines(
  events: readonly TimelineEvent[],
  {
    color = colors.isColorSupported,
    maxRows = Infinity,
    width = 110,
    details = false,
  }: ConsoleTimelineOptions = {},
): string[] {
  if (events.length === 0) return [];
  const paint = createColors(color);
  const blank = `${' '.repeat(TIME_WIDTH)} ${LIFELINES}  `;
  const room = Math.max(20, width - blank.length);

  const lines = rowsOf(events, maxRows).flatMap((row) => {
    if ('omitted' in row) return blank.replaceAll('│', '┊') + paint.dim(`${row.omitted} more events`);
    const caption = oneLine(captionOf(row), room);
    const time = paint.dim(duration(row.atMs).padStart(TIME_WIDTH));
    const line = `${time} ${arrow(row)}  ${paint[COLORS[toneOf(row)]](caption)}`;
    if (details) {
      const headers = (row.headers ?? []).map(({ name, value }) => `${name}: ${value}`);
      const texts = row.body ? [...headers, row.body] : headers;
      return [line, ...texts.flatMap((text) => fold(text, room - 2)).map((part) => `${blank}  ${part}`)];
    }
    const left = room - caption.length - 1;
    return row.body && left >= 12 ? `${line} ${paint.dim(oneLine(row.body, left))}` : line;
  });
  return [paint.dim(heading()), ...lines];
}

function fold(text: string, width: number): string[] {
  return oneLine(text, width * 8).match(new RegExp(`.{1,${width}}`, 'gu')) ?? [];
}
