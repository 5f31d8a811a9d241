-- Schema version 1, from pg_dump, with the rows of release-1.sqlite. Every later release must open it.
CREATE TABLE public.caller_keys (
    key_hash text NOT NULL,
    request_hash text NOT NULL,
    idempotency_key text NOT NULL,
    monitor_id bigint NOT NULL,
    created_id bigint,
    used_at_ms bigint NOT NULL
);
CREATE TABLE public.monitors (
    id bigint NOT NULL,
    subject text NOT NULL,
    path text NOT NULL,
    body text NOT NULL,
    idempotency_key text NOT NULL,
    request_id text NOT NULL,
    traceparent text,
    created_at_ms bigint NOT NULL,
    attempts integer NOT NULL,
    due_at_ms bigint NOT NULL,
    not_before_ms bigint NOT NULL,
    lease text,
    ended_at_ms bigint,
    status integer,
    response text,
    retried_as bigint
);
CREATE TABLE public.schema_migrations (
    version integer NOT NULL
);
INSERT INTO public.caller_keys (key_hash, request_hash, idempotency_key, monitor_id, created_id, used_at_ms) VALUES ('fe63320b0eed3d7931aa579ff12c95afdc6f61168955218b149563952b622c81', 'd97315f2f574cd3885a6aad4ed7599879921a0ca6aa0768681501220c37809ea', 'fab2681a-fb9a-44ca-aabf-9d27bcedd754', 5781710877092768, 5028, 1798182809021);
INSERT INTO public.caller_keys (key_hash, request_hash, idempotency_key, monitor_id, created_id, used_at_ms) VALUES ('c30bed44640a2b03a6e84a5e941a8b9c1fa161efe16b706a467a4b5bfe282e83', 'd97315f2f574cd3885a6aad4ed7599879921a0ca6aa0768681501220c37809ea', '248da12c-0868-46b9-9b5b-611792d08a72', 5202868616050489, NULL, 1798182809031);
INSERT INTO public.monitors (id, subject, path, body, idempotency_key, request_id, traceparent, created_at_ms, attempts, due_at_ms, not_before_ms, lease, ended_at_ms, status, response, retried_as) VALUES (5072256157843105, '', '/products', '{"name":"星の地図帳 🧭","type":"book","inventory":3}', '70994ead-7c74-4bfd-8a17-c7c1aa5e85f4', 'fef1b227-5a07-4239-93b1-1730eff021cf', NULL, 1798182808187, 1, 1798182814586, 0, NULL, 1798182808596, 201, '{"statusCode":201,"body":{"id":572},"headers":[]}', NULL);
INSERT INTO public.monitors (id, subject, path, body, idempotency_key, request_id, traceparent, created_at_ms, attempts, due_at_ms, not_before_ms, lease, ended_at_ms, status, response, retried_as) VALUES (8983124164494240, '', '/orders', '{"productid":1,"count":2}', '71ffe594-4e32-4be5-9c45-fb500c859034', '1e725a1a-e6df-4de1-aa2b-cef755032941', NULL, 1798182808653, 1, 1798182815003, 0, NULL, 1798182809007, 400, '{"statusCode":400,"body":{"timestamp":"2026-12-25T07:13:29.007Z","status":400,"error":"Bad Request","message":"The Order API refused it: Sold out."},"headers":[{"name":"Error-Code","value":"creation-refused"}]}', NULL);
INSERT INTO public.monitors (id, subject, path, body, idempotency_key, request_id, traceparent, created_at_ms, attempts, due_at_ms, not_before_ms, lease, ended_at_ms, status, response, retried_as) VALUES (5202868616050489, '', '/orders', '{"productid":1,"count":2}', '248da12c-0868-46b9-9b5b-611792d08a72', '3e1eae91-85ca-4c8c-a11e-f1f4f6115650', NULL, 1798182809033, 0, 1798182809378, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.schema_migrations (version) VALUES (1);
ALTER TABLE ONLY public.caller_keys
    ADD CONSTRAINT caller_keys_pkey PRIMARY KEY (key_hash);
ALTER TABLE ONLY public.monitors
    ADD CONSTRAINT monitors_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.schema_migrations
    ADD CONSTRAINT schema_migrations_pkey PRIMARY KEY (version);
CREATE INDEX caller_keys_used ON public.caller_keys USING btree (used_at_ms);
CREATE INDEX monitors_due ON public.monitors USING btree (due_at_ms) WHERE (ended_at_ms IS NULL);
CREATE INDEX monitors_ended ON public.monitors USING btree (ended_at_ms) WHERE (ended_at_ms IS NOT NULL);
CREATE INDEX monitors_pending ON public.monitors USING btree (created_at_ms) WHERE (ended_at_ms IS NULL);
