"""A real MQTT 3.1.1 client, on the test's own server."""

from queue import Queue

from paho.mqtt.client import CallbackAPIVersion, Client, MQTTv311

from kiosk.fleet.setup.files import AUTHORITY
from tests.rigs.nats import HOST

PATIENCE = 20


class Prop:
    def __init__(self, server, user="prop", password=None, tls=True):
        self._port = server.mqtt_port
        self._answers, self._heard = Queue(), Queue()
        client = self._client = Client(CallbackAPIVersion.VERSION2, protocol=MQTTv311)
        if tls:
            client.tls_set(str(server.folder / AUTHORITY))
        if user:
            client.username_pw_set(user, password or server.passwords[user])
        client.on_connect = client.on_subscribe = lambda *said: self._answers.put(said[3])
        client.on_message = lambda *said: self._heard.put(said[2])

    def __enter__(self):
        self._client.connect(HOST, self._port)
        self.answer = str(self._next(self._answers))
        return self

    def __exit__(self, *_):
        self._client.disconnect()

    def say(self, topic, payload="on", **how):
        self._client.publish(topic, payload, **how)

    def follow(self, topic):
        """Whether it may."""
        self._client.subscribe(topic, qos=1)
        return not self._next(self._answers)[0].is_failure

    def next_heard(self):
        return self._next(self._heard)

    def _next(self, queue):
        for _ in range(PATIENCE):
            if not queue.empty():
                break
            self._client.loop()
        return queue.get_nowait()
