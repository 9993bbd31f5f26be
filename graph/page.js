// Draws the graph in page.html. Users' text reaches the page only as text nodes and canvas labels.
const MAX_DRAWN = 250;
const MAX_LABEL = 40;
const MAX_EDGE_LABEL = 22;

const byId = (id) => document.getElementById(id);
const { nodes, edges } = JSON.parse(byId("data").textContent);
const searchable = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const spellings = nodes.map((node) => searchable([node.name, ...node.mentions].join("\n")));
const relations = [...new Set(edges.map((edge) => edge.relation))].sort();
edges.forEach((edge, id) => (edge.id = id));

const network = new vis.Network(byId("graph"), {}, {
  layout: { randomSeed: 1, improvedLayout: false },
  nodes: { shape: "box", margin: 8, color: { background: "#eef3fb", border: "#6b8cc4" } },
  edges: { arrows: "to", color: "#8b97a8", font: { size: 12, align: "middle" } },
  physics: { solver: "forceAtlas2Based", forceAtlas2Based: { springLength: 190, centralGravity: 0.015 } },
});
let passing = []; // the edges that pass the relation and score filters

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function quotation({ pieces, document: source, score }) {
  const marked = pieces.map(([text, role]) =>
    role ? Object.assign(element("mark", text), { className: role }) : text);
  return element("blockquote", ...marked, element("small", `${source} · ${score.toFixed(2)}`));
}

function list(shown, open) {
  byId("facts").replaceChildren(...shown.slice(0, MAX_DRAWN).map((edge) => {
    const relation = element("b", ` ${edge.relation} `);
    const title = element("summary", nodes[edge.from].name, relation, nodes[edge.to].name);
    const fact = element("details", title, ...edge.evidence.slice(0, MAX_DRAWN).map(quotation));
    if (edge.evidence.length > MAX_DRAWN) fact.append(`The first ${MAX_DRAWN} of ${edge.evidence.length}.`);
    return Object.assign(fact, { open });
  }));
  if (shown.length > MAX_DRAWN) byId("facts").append(`The first ${MAX_DRAWN} of ${shown.length}.`);
}

// The edges nearest to the node that has the most.
function neighbourhood(among) {
  const touching = nodes.map(() => []);
  for (const edge of among) for (const end of [edge.from, edge.to]) touching[end].push(edge);
  const centre = touching.reduce((best, own, id) => (own.length > touching[best].length ? id : best), 0);
  const reached = new Set([centre]);
  const near = new Set();
  const others = among.values();
  let visited = 1;
  for (const id of reached) {
    for (const edge of touching[id].slice(0, MAX_DRAWN - near.size)) {
      near.add(edge);
      reached.add(edge.from).add(edge.to);
    }
    // A small island leaves room, so the next one is begun.
    while (visited === reached.size && near.size < MAX_DRAWN) reached.add(others.next().value.from);
    visited += 1;
  }
  return [[...near], centre];
}

function draw() {
  const query = searchable(byId("search").value.trim());
  const relation = relations[byId("relation").selectedIndex - 1];
  const lowest = Number(byId("score").value);
  const matches = (id) => spellings[id].includes(query);
  byId("lowest").value = lowest.toFixed(2);
  passing = edges.filter((edge) => edge.score >= lowest && (relation ?? edge.relation) === edge.relation);

  const found = passing.filter((edge) => matches(edge.from) || matches(edge.to));
  const [drawn, centre] = found.length > MAX_DRAWN ? neighbourhood(found) : [found];
  byId("status").textContent = centre === undefined
    ? `${found.length} of ${edges.length} facts. Click one for its evidence.`
    : `${found.length} facts are too many to draw. These are ${drawn.length} in the neighbourhood of ` +
      `${nodes[centre].name}. Search or filter to see others.`;

  const label = (text, most = MAX_LABEL) => (text.length > most ? `${text.slice(0, most)}…` : text);
  const ids = [...new Set(drawn.flatMap((edge) => [edge.from, edge.to]))];
  network.setOptions({ physics: true });
  network.setData({
    nodes: ids.map((id) => ({ id, label: label(nodes[id].name), ...(query && matches(id) && { color: "#ffe08a" }) })),
    edges: drawn.map(({ id, from, to, relation }) => ({ id, from, to, label: label(relation, MAX_EDGE_LABEL) })),
  });
  list(drawn, false);
}

network.on("stabilizationIterationsDone", () => network.setOptions({ physics: false }));
network.on("click", ({ nodes: [node], edges: [edge] }) => {
  if (node !== undefined) list(passing.filter(({ from, to }) => from === node || to === node), true);
  else if (edge !== undefined) list([edges[edge]], true);
  else list(network.body.data.edges.getIds().map((id) => edges[id]), false);
});
for (const name of relations) byId("relation").append(element("option", name));
for (const id of ["search", "relation", "score"]) byId(id).addEventListener("input", draw);
draw();
