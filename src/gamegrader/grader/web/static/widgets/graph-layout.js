// Where the nodes of a student's graph go, in pixels. No row is wider than the frame.

const [DOWN, HALF] = [68, 17];
const BENDS = [0, 50, -50, 100, -100, 150, -150, 220, -220];

export const widthOf = (name) => Math.max(34, 16 + 7.6 * name.length);

/** A cycle is a wrong answer, but it must still be drawn. A node with no edge yet waits at the bottom. */
export function depths(nodes, edges, root) {
  const depth = new Map(nodes.map((name) => [name, name === root || edges.flat().includes(name) ? 0 : Infinity]));
  for (const _ of nodes) for (const [from, to] of edges) depth.set(to, Math.min(Math.max(depth.get(to), depth.get(from) + 1), nodes.length));
  return (name) => depth.get(name);
}

export function layOut(nodes, levelOf, width) {
  const levels = [...new Set(nodes.map(levelOf))].sort((a, b) => a - b).map((level) => nodes.filter((name) => levelOf(name) === level));
  const rows = levels.flatMap((level) => {
    const most = Math.max(1, Math.floor(width / (Math.max(...level.map(widthOf)) + 8)));
    return Array.from({ length: Math.ceil(level.length / most) }, (_, at) => level.slice(at * most, (at + 1) * most));
  });
  const across = (row, at) => width / 2 + (at - (row.length - 1) / 2) * Math.min(150, width / row.length);
  const places = new Map(rows.flatMap((row, y) => row.map((name, at) => [name, [across(row, at), DOWN * (y + 0.5)]])));
  return { places, height: DOWN * rows.length };
}

/** The paths of an arrow and of its head. It bends as little as will take it round the other nodes. */
export function arrow(from, to, places, width) {
  const [[x1, y1], [x2, y2]] = [places.get(from), places.get(to)];
  const control = (bend) => (y1 === y2 ? [(x1 + x2) / 2, y1 + Math.min(Math.abs(bend), DOWN)] : [(x1 + x2) / 2 + bend, (y1 + y2) / 2]);
  const along = ([cx, cy]) => Array.from({ length: 81 }, (_, step) => step / 80).map((t) => [
    (1 - t) ** 2 * x1 + 2 * t * (1 - t) * cx + t ** 2 * x2,
    (1 - t) ** 2 * y1 + 2 * t * (1 - t) * cy + t ** 2 * y2,
  ]);
  const isOn = (name, [x, y]) => Math.abs(x - places.get(name)[0]) < widthOf(name) / 2 + 2 && Math.abs(y - places.get(name)[1]) < HALF + 1;
  const others = [...places.keys()].filter((name) => name !== from && name !== to);
  const faults = (points) => points.filter((point) => point[0] < 2 || point[0] > width - 2 || others.some((name) => isOn(name, point))).length;
  let best = { count: Infinity };
  for (const bend of BENDS) {
    const points = along(control(bend));
    const count = faults(points);
    if (count < best.count) best = { count, points };
    if (!count) break;
  }
  const shown = best.points.slice(0, Math.max(2, best.points.findIndex((point) => isOn(to, point))));
  const [[px, py], [x, y]] = shown.slice(-2);
  const barb = (turn) => [x - 10 * Math.cos(Math.atan2(y - py, x - px) + turn), y - 10 * Math.sin(Math.atan2(y - py, x - px) + turn)];
  return { line: `M${shown.join("L")}`, head: `M${[[x, y], barb(0.4), barb(-0.4)].join("L")}Z` };
}
