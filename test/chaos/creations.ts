import { groupBy } from '../../src/support/values';
import { type Event, type History, type MonitorView, only } from './history';

/** All that a history says about one mark. */
export interface Creation {
  mark: number;
  requests: Event<'creation'>[];
  attempts: Event<'attempt'>[];
  orders: Event<'order'>[];
  /** The polls of each of its monitors, and the ending that each was first seen with. */
  polls: Map<number, Event<'poll'>[]>;
  endings: Map<number, MonitorView['response']>;
  listed: boolean;
  logged: boolean;
}

export function creationsIn(history: History): Creation[] {
  const byMark = <T extends 'creation' | 'attempt' | 'order' | 'listed' | 'logged'>(type: T) =>
    groupBy(only(history, type), (event) => (event as { mark: number }).mark);
  const [requests, attempts, orders] = [byMark('creation'), byMark('attempt'), byMark('order')];
  const [listed, logged] = [byMark('listed'), byMark('logged')];
  const allPolls = groupBy(only(history, 'poll'), ({ monitor }) => monitor);

  return [...new Set([...requests.keys(), ...orders.keys()])].map((mark) => {
    const monitors = (requests.get(mark) ?? []).flatMap(({ monitor }) => monitor ?? []);
    const polls = new Map(monitors.map((monitor) => [monitor, allPolls.get(monitor) ?? []]));
    const endingOf = (monitor: number) =>
      polls.get(monitor)!.find(({ view }) => view?.response)?.view?.response;
    return {
      mark,
      requests: requests.get(mark) ?? [],
      attempts: attempts.get(mark) ?? [],
      orders: orders.get(mark) ?? [],
      polls,
      endings: new Map(monitors.map((monitor) => [monitor, endingOf(monitor)])),
      listed: listed.has(mark),
      logged: logged.has(mark),
    };
  });
}
