// The unit tests are the *.test.ts files beside what they test. They get a page without a layout, and no server.
export default {
  test: {
    environment: "happy-dom",
    setupFiles: ["src/testing/server.ts"],
    pool: "threads",
    maxWorkers: 2,
    testTimeout: 120_000,
  },
};
