import type { Resource, Wave } from "@/lib/model/unit";
import type { Need, Offer, Offers } from "../needs/need";
import { declaredOrder, type DeclaredOrder } from "./declared-order";

/** The provider that the author most likely meant for a need, and the order written between them. */
export interface ProviderChoice {
  offer: Offer;
  order?: DeclaredOrder;
}

/** A need, with the one of its providers that findings name. */
export interface NeedMatch extends ProviderChoice {
  need: Need;
}

const choices = new WeakMap<Offers, WeakMap<Wave | Resource, ProviderChoice>>();

export function chosenProviderOf({ offers, consumer }: Need): ProviderChoice {
  let known = choices.get(offers);
  if (!known) choices.set(offers, (known = new WeakMap()));
  const place = consumer.child ? consumer : consumer.wave;
  let choice = known.get(place);
  if (!choice) {
    const all = offers.map((offer): ProviderChoice => ({ offer, order: declaredOrder(offer.resource, consumer) }));
    const closeness = ({ offer, order }: ProviderChoice) =>
      order?.providerFirst ? 0 : offer.resource.unit === consumer.unit ? 1 : order ? 3 : 2;
    choice = all.reduce((best, candidate) => (closeness(candidate) < closeness(best) ? candidate : best));
    known.set(place, choice);
  }
  return choice;
}

export function matchOf(need: Need): NeedMatch {
  const { offer, order } = chosenProviderOf(need);
  return { need, offer, order };
}
