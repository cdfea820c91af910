paths:
  /api/v1/admin/status:
    get:
      <<: &admin { tags: [Admin], x-access: admin, x-listener: admin }
      operationId: getStatus
      summary: Say what needs attention
      responses:
        "200":
          description: As the instance that answers sees it.
          content: { application/json: { schema: { $ref: "#/components/schemas/Status" } } }
        <<: &failures
          "400": &problem { $ref: "#/components/responses/Problem" }
          "401": *problem
          "403": *problem
          "413": *problem
          "422": *problem
          "429": *problem
          "503": *problem

  /api/v1/admin/backups:
    post:
      <<: *admin
      operationId: startBackup
      summary: Make a backup now, unless one is being made
      description: It gets 409 unless `backup.url` is set. The status tells how it went.
      responses:
        "202":
          description: One is under way.
          content: { application/json: { schema: { $ref: "#/components/schemas/Backups" } } }
        "409": *problem
        <<: *failures

components:
  schemas:
    Status:
      type: object
      required: [level, checks, backups]
      additionalProperties: false
      properties:
        level: { enum: &levels [ok, warning, failing], description: The worst of the checks'. }
        checks:
          type: array
          items:
            type: object
            required: [name, level, summary, details]
            additionalProperties: false
            properties:
              name: { type: string, examples: [certificates, backup, disk, queues, proxy] }
              level: { enum: *levels }
              summary: { type: string }
              details: { type: array, items: { type: string } }
        backups:
          description: It is null unless `backup.url` is set.
          oneOf: [{ $ref: "#/components/schemas/Backups" }, { type: "null" }]
    Backups:
      type: object
      required: [last, running, error]
      additionalProperties: false
      properties:
        last:
          type: [object, "null"]
          required: [name, size, made_at]
          additionalProperties: false
          properties:
            name: { type: string }
            size: { type: integer }
            made_at: { type: string, format: date-time }
        running: { type: boolean }
        error: { type: [string, "null"], description: What went wrong in the last attempt. }
