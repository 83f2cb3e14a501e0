/** The server's stand-in in unit tests. A test puts its answers in `routes`; any other request is refused. */

/** `body` is the request's JSON, or its text where the route has a query. A `Response` is sent as it is. */
// biome-ignore lint/suspicious/noExplicitAny: each test knows the requests that it answers
type Route = (body: any, query: URLSearchParams) => unknown;

export const routes: Record<string, Route> = {
  "/session": () => ({
    version: "0",
    folder: "/folder",
    characters: ["mannequin"],
    gaits: [],
    examples: [],
    formats: [],
    suffixes: { meshes: [".glb", ".obj"], clips: [".bvh"], sideFiles: [".png", ".mtl"], texts: [".posecode", ".toml"] },
    maxUploadBytes: 1e6,
  }),
  "/characters/holds-mesh": () => true,
  "/files/list": () => [],
  "/drafts/list": () => [],
  "/drafts/change": () => null,
};

/** As formats/packet.py writes a value that has no arrays. */
export function packet(value: unknown): Blob {
  const json = new TextEncoder().encode(JSON.stringify(value ?? null));
  return new Blob([new Uint32Array([json.length, 0]), json]);
}

globalThis.fetch = async (address, request) => {
  const { pathname, search, searchParams } = new URL(String(address), "http://studio");
  const route = routes[pathname.replace(/^\/api/, "")];
  if (!route) return Response.json({ error: `the test has no answer for ${pathname}` }, { status: 404 });
  const text = await new Response(request?.body).text();
  const answer = await route(search ? text : JSON.parse(text), searchParams);
  return answer instanceof Response ? answer : new Response(await packet(answer).arrayBuffer());
};

/** The names of the Web Locks that are held, for the test's page has none. */
export const locks = new Set<string>();

Object.defineProperty(navigator, "locks", {
  value: {
    query: async () => ({ held: [...locks].map((name) => ({ name })) }),
    async request(name: string, holding: () => Promise<void>) {
      locks.add(name);
      await holding();
      locks.delete(name);
    },
  },
});
