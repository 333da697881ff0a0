// Draws the Map page's scene on its Leaflet map, and reports clicks and drags.

const TONES = { "": "#8a3b12", good: "#22683a", problem: "#a3201b" };
const HANDLE_PIXELS = 24;
const LEAST_ZOOM_TO_PLACE = 13; // From further out, a click zooms in.

function drawScene(id, scene) {
  const map = getElement(id)?.map;
  if (!map) return; // It is still loading, and will ask for the scene again.
  if (!map.scene) prepare(map, (name, values) => getElement(id).$emit(name, values));
  map.scene.clearLayers();
  showTiles(map, scene.tiles);
  const add = (layer) => layer.addTo(map.scene);
  if (scene.chart) {
    const { url, north, west, south, east } = scene.chart;
    add(L.imageOverlay(url, [[north, west], [south, east]]));
  }
  for (const path of scene.paths) add(L.polyline(path, { color: "#8b8171", dashArray: "6" }));
  if (scene.walk.length) add(L.polyline(scene.walk, { color: "#1f5c99", interactive: false }));
  for (const stop of scene.stops) drawStop(map, stop, scene.stops.length <= 40);
  const bounds = map.scene.getBounds();
  if (scene.fit && bounds.isValid()) {
    map.fitBounds(bounds, { padding: [30, 30], maxZoom: 18, animate: false });
  }
  map.hasStops = scene.stops.length > 0;
  showHint(map);
  hideCrowdedEdges(map);
}

function prepare(map, tell) {
  map.tell = tell;
  map.scene = L.featureGroup().addTo(map);
  map.doubleClickZoom.disable();
  L.control.scale({ imperial: false }).addTo(map);
  const choose = (point) => {
    if (map.getZoom() < LEAST_ZOOM_TO_PLACE) map.setView(point, map.getZoom() + 3);
    else tell("placed", degrees(point));
  };
  map.on("click", ({ latlng, originalEvent }) => originalEvent.detail < 2 && choose(latlng));
  map.on("keydown", ({ originalEvent: { key, repeat, target } }) => {
    if (key === "Enter" && !repeat && target === map.getContainer()) choose(map.getCenter());
  });
  map.on("zoomend", () => showHint(map)).on("zoomend", () => hideCrowdedEdges(map));
}

// The style sheet shows the hint over the map.
function showHint(map) {
  const isNear = map.getZoom() >= LEAST_ZOOM_TO_PLACE;
  const far = map.tiles
    ? "Zoom in on your site."
    : "To find your site, type its latitude and longitude above, or turn on the street map.";
  map.getContainer().dataset.hint = map.hasStops ? "" : isNear ? "Click where a stop is." : far;
}

function showTiles(map, url) {
  if (url && !map.tiles) {
    const attribution = '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a>';
    map.tiles = L.tileLayer(url, { attribution, maxNativeZoom: 19, maxZoom: 21 }).addTo(map);
  } else if (!url && map.tiles) {
    map.tiles.remove();
    map.tiles = null;
  }
}

function drawStop(map, stop, isNamed) {
  const add = (layer) => layer.addTo(map.scene);
  const centre = L.latLng(stop.latitude, stop.longitude);
  const style = { color: TONES[stop.tone], weight: 2, interactive: false };
  const isCircle = !stop.polygons.length;
  const area = add(
    isCircle ? L.circle(centre, { ...style, radius: stop.radius }) : L.polygon(stop.polygons, style),
  );
  const name = document.createElement("span");
  name.textContent = stop.label;
  const pin = add(handle(centre, "pin", stop.label, isCircle));
  pin.bindTooltip(name, { permanent: isNamed, direction: "top", offset: [0, -12] });
  pin.on("click", () => map.fitBounds(area.getBounds().pad(1)));
  if (!isCircle) return;

  const east = (point) => [point.lat, point.toBounds(2 * area.getRadius()).getEast()];
  const edge = add(handle(east(centre), "edge", `Radius of ${stop.label}`, true));
  const metres = () => Math.max(1, Math.round(centre.distanceTo(edge.getLatLng())));
  const tell = (values) => map.tell("dragged", { id: stop.id, ...values });
  edge.centre = centre;
  pin.on("drag", ({ latlng }) => area.setLatLng(latlng) && edge.setLatLng(east(latlng)));
  pin.on("dragend", () => tell(degrees(pin.getLatLng())));
  edge.on("drag", () => area.setRadius(metres()));
  edge.on("dragend", () => tell({ radius: metres() }));
}

// From far out, the handle for a stop's radius would cover the stop.
function hideCrowdedEdges(map) {
  for (const edge of map.scene.getLayers().filter((layer) => layer.centre)) {
    const pixels = map.project(edge.getLatLng()).distanceTo(map.project(edge.centre));
    edge.getElement().style.visibility = pixels < HANDLE_PIXELS ? "hidden" : "";
  }
}

// The keyboard's way to a stop is its link in the list.
function handle(point, className, title, draggable) {
  const icon = L.divIcon({ className, iconSize: [HANDLE_PIXELS, HANDLE_PIXELS] });
  return L.marker(point, { icon, title, draggable, keyboard: false });
}

function degrees(point) {
  const { lat, lng } = point.wrap();
  return { latitude: +lat.toFixed(7), longitude: +lng.toFixed(7) };
}
