// Reads the page's records (src/jobs/report/record.h) into the items that it shows.

const PACKED_TYPES = {
  f64: Float64Array,
  f32: Float32Array,
  i16: Int16Array,
  u16: Uint16Array,
  u32: Uint32Array,
  u08: Uint8Array,
};

function unpack(packed) {
  const text = atob(packed.slice(4));
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new PACKED_TYPES[packed.slice(0, 3)](bytes.buffer);
}

// A record of these kinds is a part of the last record of another kind.
const OWNERS = {
  cell: "table",
  estimate: "estimates",
  series: "plot",
  motion: "replay",
  frame: "cast",
  prop: "cast",
  domain: "cast",
  lack: "motion",
  swarm: "motion",
  cloud: "swarm",
  fabric: "motion",
  body: "fabric",
  shell: "cloud",
  plume: "motion",
  channel: "bulk", // a cloud, a body or a plume
};

// Records of these kinds are not items, and are listed here. Others name them by index.
const BULKS = ["cloud", "body", "plume"];
const stock = Object.fromEntries(
  ["trace", "track", "cast", "surface", "mesh", "shell", ...BULKS].map((kind) => [kind, []]),
);

function readItems(text) {
  const items = [];
  const last = {};
  for (const line of text.trim().split("\n")) {
    const record = JSON.parse(line);
    record.parts = [];
    last[record.kind] = record;
    if (BULKS.includes(record.kind)) last.bulk = record;
    stock[record.kind]?.push(record);
    if (record.kind in OWNERS) last[OWNERS[record.kind]]?.parts.push(record);
    else if (!(record.kind in stock)) items.push(record);
  }
  return items;
}

function partsOf(record, kind) {
  return record.parts.filter((part) => part.kind === kind);
}
