"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { LiveEstateProvider } from "./live-estate";
import { ApiError } from "./queries";
import { IsLimitedContext } from "./viewer";

const isRefusal = (error: Error | null) => error instanceof ApiError && error.status < 500;

function createClient() {
  return new QueryClient({
    defaultOptions: {
      queries: {
        // The event stream says when something is out of date.
        staleTime: Infinity,
        gcTime: 60_000,
        // The server may be on this machine, and so within reach while the browser calls itself offline.
        networkMode: "always",
        retry: false,
        refetchInterval: ({ state }) => (state.error && !isRefusal(state.error) ? 3_000 : false),
      },
    },
  });
}

export function Providers({ isLimited = false, children }: { isLimited?: boolean; children: ReactNode }) {
  const [client] = useState(createClient);
  return (
    <QueryClientProvider client={client}>
      <IsLimitedContext value={isLimited}>
        <LiveEstateProvider>{children}</LiveEstateProvider>
      </IsLimitedContext>
    </QueryClientProvider>
  );
}
