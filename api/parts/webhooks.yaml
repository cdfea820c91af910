paths:
  /api/v1/admin/webhooks:
    get:
      operationId: listWebhooks
      summary: List the webhooks, with the state of their queues
      <<: &admin
        tags: [Webhooks]
        x-access: admin
        x-listener: admin
      responses:
        "200":
          description: All of them, oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [webhooks]
                additionalProperties: false
                properties:
                  webhooks: {type: array, items: &webhook {$ref: "#/components/schemas/Webhook"}}
        <<: &failures
          "400": &problem {$ref: "#/components/responses/Problem"}
          "401": *problem
          "403": *problem
          "404": *problem
          "413": *problem
          "422": *problem
          "429": *problem
          "503": *problem
    post:
      operationId: addWebhook
      summary: Add a webhook
      description: It gets every kind of event unless `events` is given. There can be 20.
      <<: *admin
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [url]
              additionalProperties: false
              properties: &settable
                url: &url {type: string, description: An http or https URL.}
                events: &events
                  type: array
                  minItems: 1
                  items: {enum: [link.created, link.updated, link.deleted, clicks]}
      responses:
        "201":
          description: The webhook, with its `secret`.
          content: {application/json: {schema: *webhook}}
        "409": *problem
        <<: *failures
  /api/v1/admin/webhooks/{id}:
    parameters: &id
      - {name: id, in: path, required: true, schema: {type: integer}}
    patch:
      operationId: editWebhook
      summary: Change a webhook
      description: Its secret and queue are kept, and the queue is tried again at once.
      <<: *admin
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, additionalProperties: false, properties: *settable}
      responses:
        "200":
          description: The webhook.
          content: {application/json: {schema: *webhook}}
        <<: *failures
    delete:
      operationId: deleteWebhook
      summary: Delete a webhook and its queue
      <<: *admin
      responses:
        "204": {description: It is deleted.}
        <<: *failures
  /api/v1/admin/webhooks/{id}/ping:
    parameters: *id
    post:
      operationId: pingWebhook
      summary: Send a test event
      description: Whatever else is queued is also tried again at once.
      <<: *admin
      responses:
        "204": {description: A `ping` event is queued.}
        <<: *failures
components:
  schemas:
    Webhook:
      type: object
      required: [id, url, events, created_at, status, queued, retrying, dropped, failures, last_error,
                 last_delivered_at]
      additionalProperties: false
      properties:
        id: {type: integer}
        url: *url
        events: *events
        secret: {type: string, description: Signs the events. Shown only on creation.}
        created_at: {type: string, format: date-time}
        status:
          enum: [untried, working, failing]
          description: At its present URL. It is `failing` while any event has failed and still waits.
        queued: {type: integer, description: Events not yet delivered.}
        retrying: {type: integer, description: Those of `queued` that have failed.}
        dropped: {type: integer, description: "Events given up on, for their age or the queue's size."}
        failures: {type: integer, description: Failed attempts since the last delivery.}
        last_error: {type: [string, "null"], description: Why the last failed attempt did.}
        last_delivered_at: {type: [string, "null"], format: date-time}
