/** Stations of every type, fleets, air services, and closures and jams. */

import { branchesOf, inWords, tagOf } from "../../form/schema.js";
import { moved } from "../../map/geometry.js";
import { rounded } from "../../map/markers.js";
import { COLOURS } from "../../map/overlays.js";
import { counted, formatNumber } from "../../numbers.js";
import { radiusOf } from "../../scenario/airspace.js";
import { addItem, unusedName } from "../../scenario/items.js";

/** @import { Path, Schema, Untyped } from "../../types.js" */
/** @import { Collection, Editor, EditorContext, Tool } from "../interface.js" */

const STATIONS = ["stations"];
const FLEETS = ["fleets"];
const SERVICES = ["air_services"];
const INCIDENTS = ["traffic", "incidents"];
const PLAIN = "cabled";
const FIRST_LANE_M = 300;
const JAM_SLOWDOWN = 3;
/** The simulator's, where a scenario gives none. */
const DEFAULT_START = "2025-06-02T00:00:00";
/** @type {Record<string, string>} */
const NOUNS = { [PLAIN]: "Station", wireless: "Wireless pads", laser: "Laser tower" };
/** The types of station that a setting may name. */
const NAMED_TYPES = new Map([
  ["depot", [PLAIN, "wireless"]],
  ["shares_grid_with", [PLAIN]],
  ["origin", ["vertiport"]],
  ["destination", ["vertiport"]],
]);

/**
 * @param {EditorContext} context
 * @returns {Editor}
 */
export function createEditor({ draft, form }) {
  /** @type {(path: Path) => Untyped[]} */
  const listAt = (path) => draft.get(path) ?? [];
  const aircraft = form.root.$defs.Drone.properties.like.presets;
  const isDrone = (/** @type {Untyped} */ vehicle) => (vehicle?.like ?? vehicle) in aircraft;
  const anyStation = (/** @type {(station: Untyped) => unknown} */ has) =>
    listAt(STATIONS).some(has);
  const namesOf = (/** @type {string[]} */ ...types) =>
    listAt(STATIONS).flatMap(({ type, name }) => (types.includes(type) ? name : []));
  const flies = () =>
    [...listAt(FLEETS), ...listAt(STATIONS)].some(({ vehicle }) => isDrone(vehicle)) ||
    namesOf("vertiport").length > 0;

  /** @type {(kind: Schema) => Tool} */
  const stationTool = (kind) => {
    const type = tagOf(kind) ?? PLAIN;
    const [noun, isLane] = [NOUNS[type] ?? inWords(type), "to" in kind.properties];
    return {
      label: noun,
      hint: isLane ? "Click where it starts, then where it ends." : "Click where it stands.",
      clicks: isLane ? 2 : 1,
      minor: type !== PLAIN,
      use([at = null, to]) {
        const { ports, power_kw } = listAt(STATIONS).findLast((each) => each.type === type) ?? {};
        const like = ports && power_kw && { ports, power_kw };
        const name = unusedName(noun, listAt(STATIONS));
        addItem(form, STATIONS, { type, name, at, ...like, ...(isLane && { to }) });
      },
    };
  };

  /** @returns {Collection} */
  const stations = () => ({
    path: STATIONS,
    columns: ["name", "type", "ports", "power_kw", "grid_limit_kw"],
    empty: draft.get(["sessions"])
      ? "With none listed, a replay takes them from its log."
      : "None yet. Press Station, then click on the map.",
    summary: describeTotals(listAt(STATIONS)),
    tools: branchesOf(form.schemaAt([...STATIONS, 0]), form.root).map(stationTool),
    badge: ({ name, type, ports }) => {
      return { name, look: type, symbol: String(ports ?? ""), colour: COLOURS.lane };
    },
  });

  const addFleet = () => addItem(form, FLEETS, { name: unusedName("Fleet", listAt(FLEETS)) });
  /** @returns {Collection} */
  const fleets = () => ({
    path: FLEETS,
    columns: ["name", "vehicle", "count", "trips_per_day"],
    empty: "None. A fleet makes random trips, or works shifts from a depot.",
    summary: counted(
      sum(listAt(FLEETS), ({ count }) => count),
      "vehicle",
    ),
    tools: [],
    actions: [{ label: "Add fleet", run: addFleet }],
    badge: ({ name }) => ({ name }),
  });

  function addService() {
    const [origin = "", destination = ""] = namesOf("vertiport");
    addItem(form, SERVICES, { name: unusedName("Service", listAt(SERVICES)), origin, destination });
  }
  const placeOf = (/** @type {string} */ name) => listAt(STATIONS).find((s) => s.name === name)?.at;
  /** @returns {Collection} */
  const services = () => ({
    path: SERVICES,
    columns: ["name", "origin", "destination", "count", "every_min"],
    empty: namesOf("vertiport").length ? "None. A service flies between two vertiports." : "",
    links: listAt(SERVICES).map((service) => [service.origin, service.destination].map(placeOf)),
    tools: [],
    actions: [{ label: "Add service", run: addService }],
    badge: ({ name }) => ({ name }),
  });

  /** @type {(label: string, slowdown: number | null) => Tool} */
  const incidentTool = (label, slowdown) => ({
    label,
    hint: "Click its middle, then its edge.",
    clicks: 2,
    use: (points) =>
      addItem(form, INCIDENTS, { at: points[0], radius_m: radiusOf(points), slowdown }),
  });
  /** @returns {Collection} */
  const incidents = () => ({
    path: INCIDENTS,
    title: "Closures and jams",
    columns: ["start", "end", "radius_m", "slowdown"],
    tools: listAt(FLEETS).length
      ? [incidentTool("Road closure", null), incidentTool("Traffic jam", JAM_SLOWDOWN)]
      : [],
    badge: ({ slowdown }, index) => {
      const look = slowdown ? "jam" : "closure";
      return { name: `${inWords(look)} ${index + 1}`, look, colour: COLOURS[look] };
    },
  });

  return {
    collections: () => [stations(), fleets(), services(), incidents()],
    flies,
    missing: () =>
      listAt(STATIONS).length || draft.get(["sessions"])
        ? ""
        : "Press Station, and click on the map where it stands.",
    pathColour: () => COLOURS.lane,
    hides(path) {
      const key = path.at(-1);
      if (key === "hover_min") {
        return !draft.get(path) && !isDrone(draft.get([...path.slice(0, -1), "vehicle"]));
      }
      if (key === "logged_as") return !draft.get(["sessions"]) && !draft.get(path).length;
      if (key === "alignment") return !anyStation((station) => "tolerance_m" in station);
      return key === "airspace" && !flies();
    },
    choicesAt(path) {
      const types = NAMED_TYPES.get(String(path.at(-1)));
      return types && namesOf(...types);
    },
    followersOf(path) {
      const name = draft.get(path);
      const owners = listAt(STATIONS).filter((station) => station.name === name);
      if (String(path.toSpliced(1, 1)) !== "stations,name" || owners.length > 1) return [];
      const items = [STATIONS, FLEETS, SERVICES].flatMap((list) =>
        listAt(list).map((_, index) => [...list, index]),
      );
      return items
        .flatMap((item) => [...NAMED_TYPES.keys()].map((key) => [...item, key]))
        .filter((setting) => draft.get(setting) === name);
    },
    completed(path, value) {
      if (value?.to?.[0] === null && value.at) {
        return { ...value, to: rounded(moved(value.at, [FIRST_LANE_M, 0])) };
      }
      if (value?.start === "" && value.end === "") {
        const start = draft.get(["start"]) ?? DEFAULT_START;
        return { ...value, start: hoursAfter(start, 1), end: hoursAfter(start, 12) };
      }
      if (path.at(-2) === "shifts") return { ...value, start: "08:00:00", end: "16:00:00" };
      return value;
    },
  };
}

/**
 * @param {string} moment on the site's clock
 * @param {number} hours
 */
function hoursAfter(moment, hours) {
  return new Date(Date.parse(`${moment.slice(0, 16)}Z`) + hours * 3_600_000)
    .toISOString()
    .slice(0, 19);
}

/** @type {(items: Untyped[], of: (item: Untyped) => unknown) => number} */
const sum = (items, of) => items.reduce((total, item) => total + (Number(of(item)) || 0), 0);

/** @param {Untyped[]} stations */
function describeTotals(stations) {
  if (stations.length === 0) return "";
  const connections = Map.groupBy(stations, (station) => station.shares_grid_with ?? station.name);
  const peak_kw = sum([...connections.values()], (sharing) =>
    Math.min(
      sum(sharing, ({ ports, power_kw }) => ports * power_kw),
      ...sharing.map((/** @type {Untyped} */ station) => station.grid_limit_kw ?? Infinity),
    ),
  );
  const ports = sum(stations, (station) => station.ports);
  return `${counted(ports, "port")}, up to ${formatNumber(peak_kw)} kW`;
}
