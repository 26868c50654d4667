import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { UserError } from '../support/errors.js';
import { createFetch } from '../support/network.js';

const TIMEOUT_MS = 60_000;
const COMMENTS = 1000;

interface RequestFailure {
  status?: number;
  message: string;
  response?: { headers: Record<string, string | undefined> };
}

/**
 * Parses an issue's URL. It must be on github.com, or on the server that GITHUB_SERVER_URL and GITHUB_API_URL name, so
 * that the token is never sent to another host.
 */
function locate(address: string): { owner: string; repo: string; issue_number: number } {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const server = new URL(process.env.GITHUB_SERVER_URL || 'https://github.com');
  const [, owner, repo, number] =
    /^\/([\w.-]+)\/([\w.-]+)\/(?:issues|pull)\/(\d+)(?:\/|$)/.exec(url?.pathname ?? '') ?? [];
  if (!owner || !repo || url?.host.replace(/^www\./, '') !== server.host) {
    throw new UserError(
      `${address} is not an issue on ${server.host}.`,
      `Give ${server.origin}/OWNER/REPO/issues/NUMBER, or save the issue in a file. For GitHub Enterprise, set GITHUB_SERVER_URL and GITHUB_API_URL.`,
    );
  }
  return { owner, repo, issue_number: Number(number) };
}

function explain({ status, message, response }: RequestFailure, address: string): UserError {
  if (!response)
    return new UserError(
      `GitHub could not be reached (${message}).`,
      'Check the network, or save the issue in a file.',
    );
  if (status === 401)
    return new UserError('GitHub refused the token.', 'Renew GITHUB_TOKEN, or unset it for a public repository.');
  if (status === 404 || status === 410)
    return new UserError(
      `GitHub shows no issue at ${address}.`,
      'Check the address; for a private repository, set GITHUB_TOKEN.',
    );
  if (status === 429 || response.headers['x-ratelimit-remaining'] === '0' || response.headers['retry-after']) {
    return new UserError("GitHub's rate limit is reached.", 'Wait, or set GITHUB_TOKEN for a higher limit.');
  }
  return new UserError(
    `GitHub answered ${status ?? 'with an error'}: ${message}.`,
    'Try again, or save the issue in a file.',
  );
}

/** An issue's title, body and comments as one text. */
export async function fetchGitHubIssue(address: string): Promise<string> {
  const issue = locate(address);
  const github = new (Octokit.plugin(paginateRest))({
    auth: process.env.GITHUB_TOKEN || process.env.GH_TOKEN || undefined,
    baseUrl: process.env.GITHUB_API_URL?.replace(/\/$/, '') || undefined,
    userAgent: 'cppmend',
    request: { fetch: createFetch(), signal: AbortSignal.timeout(TIMEOUT_MS) },
  });
  try {
    const { data } = await github.request('GET /repos/{owner}/{repo}/issues/{issue_number}', issue);
    const comments: string[] = [];
    for await (const page of github.paginate.iterator('GET /repos/{owner}/{repo}/issues/{issue_number}/comments', {
      ...issue,
      per_page: 100,
    })) {
      comments.push(
        ...page.data.map(({ user, body }) => `Comment by ${user?.login ?? 'a deleted user'}:\n${body ?? ''}`),
      );
      if (comments.length > COMMENTS)
        throw new UserError(`The issue has over ${COMMENTS} comments.`, 'Save the part that matters in a file.');
    }
    return [data.title, data.body, ...comments].filter(Boolean).join('\n\n');
  } catch (error) {
    throw error instanceof UserError ? error : explain(error as RequestFailure, address);
  }
}
