"use client";

import { useQueries } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useEffect } from "react";
import type { EstateView } from "@/lib/view/views";
import { EmptyState, Pending } from "@/components/controls/empty-state";
import { UnitChoices } from "@/components/controls/unit-choices";
import { NoSuchUnit } from "@/components/coverage/no-such-unit";
import { useEstate } from "@/components/data/live-estate";
import { apiQuery } from "@/components/data/queries";
import { useAddress } from "@/components/data/use-address";
import { addressedUnits, unitAddressIn } from "./unit-address";

/** Leads from a unit's stable address to its waves. */
export function UnitByName() {
  const estate = useEstate();
  const { path, parameters, linkTo } = useAddress();
  const router = useRouter();
  const address = unitAddressIn(path);
  const matches = addressedUnits(estate.units, address);

  const triesOtherRoots = matches.length === 0 && !parameters.root && !parameters.at;
  const roots = triesOtherRoots ? estate.roots.filter((root) => root !== estate.root) : [];
  const others = useQueries({ queries: roots.map((root) => apiQuery<EstateView>("estate", { root })) });
  const next = others.find(({ data }) => !data || addressedUnits(data.units, address).length > 0);

  const [only] = matches.length === 1 ? matches : [];
  const target = only ? linkTo("/waves", { unit: only.id }) : next?.data && linkTo(path, { root: next.data.root });
  useEffect(() => {
    if (target) router.replace(target);
  }, [router, target]);

  const place = [address.namespace, address.name].filter(Boolean).join("/");
  const title = `${address.kind ?? "unit"} ${place}`;
  if (target ?? next) return <Pending what={title} error={next?.error} />;
  if (matches.length === 0) return <NoSuchUnit title={title} name={address.name} />;
  return (
    <EmptyState isPage title={`${matches.length} units are called ${place}`}>
      <UnitChoices label="Units of this name" units={matches} />
    </EmptyState>
  );
}
