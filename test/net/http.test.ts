import { expect, test } from "vitest";
import { request } from "../../src/net/http.ts";
import { withHttpStub } from "../support/servers/http-stub.ts";

test("a token that cannot be a header is not repeated", () =>
  withHttpStub(
    () => ({ status: 200 }),
    async (url, requests) => {
      const headers = { authorization: "Bearer hidden\nmore" };
      const { message } = await request("The catalog", new URL(url), { headers }).catch((error) => error);
      expect(message).toMatch(/^The catalog cannot be sent a token/);
      expect(message).not.toContain("hidden");
      expect(requests).toEqual([]);
    },
  ));
