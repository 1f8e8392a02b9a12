import type { Judge, Model, Provider } from "../study/schema.ts";
import { type Callable, isCallable, type Study } from "../study/study.ts";
import { createClient, keyProblem, type Variables } from "./client.ts";
import { isReply, type Listing } from "./types.ts";

export interface Finding {
  subject: string;
  status: "ok" | "warn" | "fail";
  detail: string;
}

const LOOK_UP_SECONDS = 10;

function describe({ model, provider }: Callable<Model | Judge>, listing: Listing): Omit<Finding, "subject"> {
  const mend = "put another model in study.yaml, under a new id";
  if (listing.kind === "absent") {
    return { status: "fail", detail: `${provider} does not offer ${model}; check its spelling, or ${mend}` };
  }
  if (listing.kind === "unknown") return { status: "warn", detail: `${model} could not be checked` };
  if (!listing.expires) return { status: "ok", detail: `${provider} offers ${model}` };
  return Date.parse(listing.expires) < Date.now()
    ? { status: "fail", detail: `${provider} retired ${model} on ${listing.expires}; ${mend}` }
    : { status: "warn", detail: `${provider} retires ${model} on ${listing.expires}; finish its calls before then` };
}

async function checkProvider(
  name: string,
  provider: Provider,
  callers: Callable<Model | Judge>[],
  variables: Variables,
): Promise<Finding[]> {
  const subject = `provider ${name}`;
  const problem = keyProblem(provider, variables);
  if (problem) return [{ subject, status: "fail", detail: `${problem}; put the key in .env` }];
  const timeoutSeconds = Math.min(provider.timeoutSeconds, LOOK_UP_SECONDS);
  const client = await createClient({ ...provider, timeoutSeconds }, variables);
  const findings: Finding[] = [];
  for (const caller of callers) {
    const listing = await client.lookUp(caller.model, new AbortController().signal);
    const failure = listing.kind === "unknown" && !isReply(listing.failure) ? listing.failure : undefined;
    if (failure?.kind === "halt" && failure.cause === "key") {
      const mend = provider.keyEnv ? `check ${provider.keyEnv} in .env` : "give it a keyEnv in study.yaml";
      return [{ subject, status: "fail", detail: `the key was refused (${failure.detail}); ${mend}` }];
    }
    if (failure?.kind === "passing" && !failure.rateLimited) {
      return [{ subject, status: "fail", detail: `${failure.detail}; check its baseUrl and the network` }];
    }
    const { status, detail } = describe(caller, listing);
    const role = "scope" in caller ? "judge" : "model";
    findings.push({
      subject: `${role} ${caller.id}`,
      status,
      detail: failure ? `${detail} (${failure.detail})` : detail,
    });
  }
  const detail = provider.keyEnv ? `answers, with ${provider.keyEnv}` : "answers, and needs no key";
  return [{ subject, status: "ok", detail }, ...findings];
}

/** Checks the key of each provider in use, and each model's and judge's name with it. Nothing is spent. */
export async function checkCallers(study: Study, variables: Variables): Promise<Finding[]> {
  const callers = [...study.models, ...study.jury].filter(isCallable);
  const findings = await Promise.all(
    Object.entries(study.providers).map(([name, provider]) => {
      const own = callers.filter((caller) => caller.provider === name);
      return own.length > 0 ? checkProvider(name, provider, own, variables) : [];
    }),
  );
  const unpriced = study.budget === undefined ? [] : callers.filter(({ price }) => !price);
  return [
    ...findings.flat(),
    ...unpriced.map(({ id }): Finding => {
      return { subject: `price of ${id}`, status: "fail", detail: "a budget needs it; add it to study.yaml" };
    }),
  ];
}
