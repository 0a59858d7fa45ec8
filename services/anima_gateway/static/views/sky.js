// Draws a neighbourhood: its centre, memories on either side in the order of time, and names above and below.

import { chart, legend, literal } from "../lib/charts.js";
import { day, shortened } from "../lib/words.js";

const TONES = {
  person: "accent",
  pet: "accent",
  place: "sage",
  project: "sky",
  organisation: "sky",
  thing: "sky",
  name: "plum",
};
const NARROW_PX = 520;
const CHAR_PX = 6.8;

export const isEntity = (node) => node.id.startsWith("entity:");

const halves = (list) => [list.slice(0, Math.ceil(list.length / 2)), list.slice(Math.ceil(list.length / 2))];
// From -1 to 1, and closer together when there are few.
const spread = (index, count) => (2 * index - count + 1) / Math.max(count - 1, 4);

// Everything is evenly spaced, so that no label covers another.
function placed([centre, ...others], narrow) {
  const memories = others.filter((node) => !isEntity(node)).sort((a, b) => new Date(a.at) - new Date(b.at));
  const beside = halves(memories).flatMap((half, right) =>
    half.map((node, index) => {
      const along = spread(index, half.length);
      const x = (narrow ? 0.9 : 0.46) * (1 - 0.3 * along ** 2);
      return { ...node, x: right ? x : -x, y: -0.58 * along, side: right ? "middle right" : "middle left" };
    }),
  );
  const beyond = halves(others.filter(isEntity)).flatMap((half, below) =>
    half.map((node, index) => {
      const along = spread(index, half.length);
      const y = 0.98 - 0.12 * along ** 2 - (half.length > 4 && index % 2 ? 0.11 : 0);
      return { ...node, x: 0.76 * along, y: below ? -y : y, side: below ? "bottom center" : "top center" };
    }),
  );
  return new Map([{ ...centre, x: 0, y: 0 }, ...beside, ...beyond].map((node) => [node.id, node]));
}

// Each link bends a little towards the centre.
function strands(edges, places, colour, opacity) {
  const along = (axis) =>
    edges.flatMap(({ source, target }) => {
      const [from, to] = [places.get(source)[axis], places.get(target)[axis]];
      return [from, (from + to) * 0.36, to, null];
    });
  return {
    x: along("x"),
    y: along("y"),
    mode: "lines",
    hoverinfo: "skip",
    opacity,
    line: { color: colour, width: 1, shape: "spline" },
  };
}

function stars(nodes, colours, width) {
  const nameChars = Math.floor((3 * width) / Math.max(14, nodes.filter(isEntity).length) / CHAR_PX) + 1;
  const caption = (node) => {
    if (isEntity(node)) return shortened(node.label, nameChars);
    return width < NARROW_PX ? "" : shortened(node.label.replace(/\s+/g, " "), Math.floor(width / 4 / CHAR_PX));
  };
  const wrapped = (text) => literal(text).replace(/(.{30,}?) /g, "$1<br>");
  return {
    x: nodes.map((node) => node.x),
    y: nodes.map((node) => node.y),
    customdata: nodes.map((node) => node.id),
    mode: "markers+text",
    cliponaxis: false,
    text: nodes.map((node, index) => (index ? literal(caption(node)) : "")),
    textposition: nodes.map((node) => node.side ?? "top center"),
    textfont: {
      color: nodes.map((node) => (isEntity(node) ? colours.ink : colours.soft)),
      size: width < NARROW_PX ? 11 : 12,
    },
    hovertext: nodes.map((node) => (node.at ? `${day(node.at)}<br>` : "") + wrapped(node.label)),
    hoverinfo: "text",
    marker: {
      size: nodes.map((node, index) => (!index ? 26 : isEntity(node) ? 17 : 12)),
      color: nodes.map((node) => colours[isEntity(node) ? (TONES[node.type] ?? "plum") : "gold"]),
      line: { color: colours.card, width: 2 },
      opacity: 1,
    },
  };
}

export function sky(nodes, edges, onpick) {
  const [centre] = nodes;
  const central = (edge) => [edge.source, edge.target].includes(centre.id);
  const describe = (colours, width) => {
    const places = placed(nodes, width < NARROW_PX);
    const name = { x: 0, y: 0, text: literal(shortened(centre.label, 24)), showarrow: false, borderpad: 7 };
    const plate = { bgcolor: colours.card, bordercolor: colours.edge, font: { size: 16, color: colours.ink } };
    const axis = (end) => ({ visible: false, range: [-end, end] });
    return [
      [
        strands(edges.filter(central), places, colours.edge, 0.55),
        strands(
          edges.filter((edge) => !central(edge) && edge.type !== "mentions"),
          places,
          colours.gold,
          0.3,
        ),
        strands(
          edges.filter((edge) => !central(edge) && edge.type === "mentions"),
          places,
          colours.plum,
          0.4,
        ),
        stars([...places.values()], colours, width),
      ],
      {
        xaxis: axis(1),
        yaxis: axis(1.14),
        margin: { l: 4, r: 4, t: 0, b: 0 },
        hovermode: "closest",
        annotations: isEntity(centre) ? [{ ...name, ...plate }] : [],
      },
    ];
  };
  const sorts = Object.fromEntries(
    nodes
      .slice(1)
      .filter(isEntity)
      .map((node) => [node.type, TONES[node.type] ?? "plum"]),
  );
  const label = "The neighbourhood, which the lists that follow also give";
  return [
    chart(label, describe, { spec: ".chart.sky", onpick }),
    legend({ "memories, oldest first": "gold", ...sorts }),
  ];
}
