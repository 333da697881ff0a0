// Draws the Map page's scene on its Leaflet map, and reports clicks and drags.

const TONES = { "": "#8a3b12", good: "#22683a", problem: "#a3201b" };
const NEAREST_TO_PLACE = 13; // From further out, a click zooms in.

function drawScene(id, scene) {
  const map = getElement(id).map;
  if (!map.scene) prepare(map);
  map.scene.clearLayers();
  showTiles(map, scene.tiles);
  const add = (layer) => layer.addTo(map.scene);
  if (scene.chart) {
    const { url, north, west, south, east } = scene.chart;
    add(L.imageOverlay(url, [[north, west], [south, east]]));
  }
  for (const path of scene.paths) add(L.polyline(path, { color: "#8b8171", dashArray: "6" }));
  if (scene.walk.length) add(L.polyline(scene.walk, { color: "#1f5c99", interactive: false }));
  for (const stop of scene.stops) drawStop(stop, add, scene.stops.length <= 40);
  const bounds = map.scene.getBounds();
  if (scene.fit && bounds.isValid()) {
    map.fitBounds(bounds, { padding: [50, 50], maxZoom: 18, animate: false });
  }
}

function prepare(map) {
  map.scene = L.featureGroup().addTo(map);
  map.doubleClickZoom.disable();
  L.control.scale({ imperial: false }).addTo(map);
  map.on("click", ({ latlng, originalEvent }) => {
    if (originalEvent.detail > 1) return;
    if (map.getZoom() < NEAREST_TO_PLACE) map.setView(latlng, map.getZoom() + 3);
    else emitEvent("map-clicked", degrees(latlng));
  });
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

function drawStop(stop, add, isNamed) {
  const centre = L.latLng(stop.latitude, stop.longitude);
  const style = { color: TONES[stop.tone], weight: 2, interactive: false };
  const isCircle = !stop.polygons.length;
  const name = document.createElement("span");
  name.textContent = stop.label;
  const pin = add(handle(centre, "pin", stop.label, isCircle));
  pin.bindTooltip(name, { permanent: isNamed, direction: "top", offset: [0, -12] });
  if (!isCircle) return add(L.polygon(stop.polygons, style));

  const circle = add(L.circle(centre, { ...style, radius: stop.radius }));
  const east = (point) => [point.lat, point.toBounds(2 * circle.getRadius()).getEast()];
  const edge = add(handle(east(centre), "edge", `Radius of ${stop.label}`, true));
  const metres = () => Math.max(1, Math.round(centre.distanceTo(edge.getLatLng())));
  pin.on("drag", ({ latlng }) => circle.setLatLng(latlng) && edge.setLatLng(east(latlng)));
  pin.on("dragend", () => emitEvent("stop-moved", { id: stop.id, ...degrees(pin.getLatLng()) }));
  edge.on("drag", () => circle.setRadius(metres()));
  edge.on("dragend", () => emitEvent("stop-moved", { id: stop.id, radius: metres() }));
}

// The keyboard's way to a stop is its link in the list.
function handle(point, className, title, draggable) {
  const icon = L.divIcon({ className, iconSize: [24, 24] });
  return L.marker(point, { icon, title, draggable, keyboard: false });
}

function degrees(point) {
  const { lat, lng } = point.wrap();
  return { latitude: +lat.toFixed(7), longitude: +lng.toFixed(7) };
}
