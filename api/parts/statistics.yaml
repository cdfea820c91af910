paths:
  /api/v1/links/{code}/stats:
    get:
      operationId: getLinkStatistics
      summary: Show a link's statistics
      tags: [Statistics]
      x-access: holder
      x-listener: public
      parameters:
        - $ref: "#/components/parameters/StatsCode"
        - $ref: "#/components/parameters/StatsDomain"
        - $ref: "#/components/parameters/StatsFrom"
        - $ref: "#/components/parameters/StatsTo"
        - $ref: "#/components/parameters/StatsZone"
        - $ref: "#/components/parameters/StatsInterval"
        - $ref: "#/components/parameters/StatsLimit"
        - $ref: "#/components/parameters/StatsFormat"
        - $ref: "#/components/parameters/StatsReferrer"
        - $ref: "#/components/parameters/StatsLanguage"
        - $ref: "#/components/parameters/StatsBrowser"
        - $ref: "#/components/parameters/StatsSystem"
        - $ref: "#/components/parameters/StatsCountry"
        - $ref: "#/components/parameters/StatsDevice"
        - $ref: "#/components/parameters/StatsSource"
        - $ref: "#/components/parameters/StatsVariant"
      responses:
        "200": {$ref: "#/components/responses/LinkStatistics"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
    delete:
      operationId: eraseLinkStatistics
      summary: Erase a link's statistics
      description: Its clicks also leave the totals of its tags, its owner and the service.
      tags: [Statistics]
      x-access: holder
      x-listener: public
      parameters:
        - $ref: "#/components/parameters/StatsCode"
        - $ref: "#/components/parameters/StatsDomain"
      responses:
        "204":
          description: Erased.
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /stats/{code}:
    get:
      operationId: getLinkStatisticsShort
      summary: Show a link's statistics, by the short route
      tags: [Statistics]
      x-access: holder
      x-listener: public
      parameters:
        - $ref: "#/components/parameters/StatsCode"
        - $ref: "#/components/parameters/StatsDomain"
        - $ref: "#/components/parameters/StatsFrom"
        - $ref: "#/components/parameters/StatsTo"
        - $ref: "#/components/parameters/StatsZone"
        - $ref: "#/components/parameters/StatsInterval"
        - $ref: "#/components/parameters/StatsLimit"
        - $ref: "#/components/parameters/StatsFormat"
        - $ref: "#/components/parameters/StatsReferrer"
        - $ref: "#/components/parameters/StatsLanguage"
        - $ref: "#/components/parameters/StatsBrowser"
        - $ref: "#/components/parameters/StatsSystem"
        - $ref: "#/components/parameters/StatsCountry"
        - $ref: "#/components/parameters/StatsDevice"
        - $ref: "#/components/parameters/StatsSource"
        - $ref: "#/components/parameters/StatsVariant"
      responses:
        "200": {$ref: "#/components/responses/LinkStatistics"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/stats:
    get:
      operationId: getStatistics
      summary: Show the statistics of your links, a team's or a tag's
      tags: [Statistics]
      x-access: user
      x-listener: public
      parameters:
        - $ref: "#/components/parameters/StatsOwner"
        - $ref: "#/components/parameters/StatsTag"
        - $ref: "#/components/parameters/StatsFrom"
        - $ref: "#/components/parameters/StatsTo"
        - $ref: "#/components/parameters/StatsZone"
        - $ref: "#/components/parameters/StatsInterval"
        - $ref: "#/components/parameters/StatsLimit"
        - $ref: "#/components/parameters/StatsFormat"
        - $ref: "#/components/parameters/StatsReferrer"
        - $ref: "#/components/parameters/StatsLanguage"
        - $ref: "#/components/parameters/StatsBrowser"
        - $ref: "#/components/parameters/StatsSystem"
        - $ref: "#/components/parameters/StatsCountry"
        - $ref: "#/components/parameters/StatsDevice"
        - $ref: "#/components/parameters/StatsSource"
        - $ref: "#/components/parameters/StatsVariant"
      responses:
        "200": {$ref: "#/components/responses/SelectionStatistics"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/admin/links/{code}/stats:
    get:
      operationId: adminGetLinkStatistics
      summary: Show any link's statistics
      tags: [Admin]
      x-access: admin
      x-listener: admin
      parameters:
        - $ref: "#/components/parameters/StatsCode"
        - $ref: "#/components/parameters/StatsDomain"
        - $ref: "#/components/parameters/StatsFrom"
        - $ref: "#/components/parameters/StatsTo"
        - $ref: "#/components/parameters/StatsZone"
        - $ref: "#/components/parameters/StatsInterval"
        - $ref: "#/components/parameters/StatsLimit"
        - $ref: "#/components/parameters/StatsFormat"
        - $ref: "#/components/parameters/StatsReferrer"
        - $ref: "#/components/parameters/StatsLanguage"
        - $ref: "#/components/parameters/StatsBrowser"
        - $ref: "#/components/parameters/StatsSystem"
        - $ref: "#/components/parameters/StatsCountry"
        - $ref: "#/components/parameters/StatsDevice"
        - $ref: "#/components/parameters/StatsSource"
        - $ref: "#/components/parameters/StatsVariant"
      responses:
        "200": {$ref: "#/components/responses/LinkStatistics"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
    delete:
      operationId: adminEraseLinkStatistics
      summary: Erase a link's statistics
      description: Its clicks also leave the totals of its tags, its owner and the service.
      tags: [Admin]
      x-access: admin
      x-listener: admin
      parameters:
        - $ref: "#/components/parameters/StatsCode"
        - $ref: "#/components/parameters/StatsDomain"
      responses:
        "204":
          description: Erased.
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/admin/stats:
    get:
      operationId: adminGetStatistics
      summary: Show the statistics of everything, or of any account
      tags: [Admin]
      x-access: admin
      x-listener: admin
      parameters:
        - $ref: "#/components/parameters/StatsOwner"
        - $ref: "#/components/parameters/StatsTag"
        - $ref: "#/components/parameters/StatsFrom"
        - $ref: "#/components/parameters/StatsTo"
        - $ref: "#/components/parameters/StatsZone"
        - $ref: "#/components/parameters/StatsInterval"
        - $ref: "#/components/parameters/StatsLimit"
        - $ref: "#/components/parameters/StatsFormat"
        - $ref: "#/components/parameters/StatsReferrer"
        - $ref: "#/components/parameters/StatsLanguage"
        - $ref: "#/components/parameters/StatsBrowser"
        - $ref: "#/components/parameters/StatsSystem"
        - $ref: "#/components/parameters/StatsCountry"
        - $ref: "#/components/parameters/StatsDevice"
        - $ref: "#/components/parameters/StatsSource"
        - $ref: "#/components/parameters/StatsVariant"
      responses:
        "200": {$ref: "#/components/responses/SelectionStatistics"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
components:
  parameters:
    StatsCode:
      name: code
      in: path
      required: true
      schema: {type: string}
    StatsDomain:
      name: domain
      in: query
      description: The link's domain, unless it is the default one.
      schema: {type: string}
    StatsOwner:
      name: owner
      in: query
      description: The name of a team of yours; for an admin, of any account.
      schema: {type: string}
    StatsTag:
      name: tag
      in: query
      description: Only the owner's links that have this tag now.
      schema: {type: string}
    StatsFrom:
      name: from
      in: query
      description: The start of the range, moved back to a quarter of an hour.
      schema: {type: string, format: date-time}
    StatsTo:
      name: to
      in: query
      description: The end of the range, not included, moved on to a quarter of an hour.
      schema: {type: string, format: date-time}
    StatsZone:
      name: tz
      in: query
      description: The IANA time zone of the series.
      schema: {type: string, default: UTC}
    StatsInterval:
      name: interval
      in: query
      description: By default days, or weeks or months if there would be over 1,000.
      schema: {$ref: "#/components/schemas/StatsInterval"}
    StatsLimit:
      name: limit
      in: query
      description: How many values a breakdown names.
      schema: {type: integer, minimum: 1, maximum: 1000, default: 50}
    StatsFormat:
      name: format
      in: query
      description: CSV has the columns section, value and clicks.
      schema: {type: string, enum: [json, csv], default: json}
    StatsReferrer:
      name: referrer
      in: query
      description: Only people from this host; `none` for direct visits.
      schema: {type: string}
    StatsLanguage:
      name: language
      in: query
      description: Only people with this language, such as `de`.
      schema: {type: string}
    StatsBrowser:
      name: browser
      in: query
      description: Only people with this browser, such as `Firefox`.
      schema: {type: string}
    StatsSystem:
      name: system
      in: query
      description: Only people on this system, such as `Android`.
      schema: {type: string}
    StatsCountry:
      name: country
      in: query
      description: Only people from this country, such as `DE`.
      schema: {type: string}
    StatsDevice:
      name: device
      in: query
      description: Only people on this device, such as `mobile`.
      schema: {type: string}
    StatsSource:
      name: source
      in: query
      description: Only people who came by `qr`, or by `link`.
      schema: {type: string}
    StatsVariant:
      name: variant
      in: query
      description: Only people who were sent to this variant.
      schema: {type: string}
  responses:
    LinkStatistics:
      description: The statistics.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/LinkStatistics"}
        text/csv:
          schema: {type: string}
    SelectionStatistics:
      description: The statistics.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/SelectionStatistics"}
        text/csv:
          schema: {type: string}
  schemas:
    StatsInterval:
      type: string
      enum: [hour, day, week, month]
    StatsUnreadable:
      type: integer
      description: Stored records that may bear on this report and cannot be read. Above 0, its figures may be off.
    StatsSeries:
      type: array
      items:
        type: object
        additionalProperties: false
        required: [start, clicks]
        properties:
          start: {type: string, format: date-time}
          clicks: {type: integer}
    StatsBreakdown:
      description: Largest first, then `other`. It adds up to `clicks`. Null is unknown.
      type: array
      items:
        type: object
        additionalProperties: false
        required: [value, clicks]
        properties:
          value: {type: [string, "null"]}
          clicks: {type: integer}
    LinkStatistics:
      type: object
      additionalProperties: false
      required: [code, status, from, to, tz, interval, clicks, bots, unreadable, series,
                 referrers, languages, browsers, systems, countries, devices, sources, variants]
      properties:
        code: {type: string}
        status: {$ref: "#/components/schemas/LinkStatus"}
        from: {type: string, format: date-time}
        to: {type: string, format: date-time}
        tz: {type: string}
        interval: {$ref: "#/components/schemas/StatsInterval"}
        clicks: {type: integer, description: Visits by people.}
        imported_clicks:
          type: integer
          description: Those of `clicks` that came with an import, and are in no series or breakdown. A range or a filter leaves them out.
        undated_clicks: {type: integer, description: All imported clicks. No range or filter applies.}
        bots: {type: integer, description: All other visits. Filters do not apply to them.}
        unreadable: {$ref: "#/components/schemas/StatsUnreadable"}
        series: {$ref: "#/components/schemas/StatsSeries"}
        referrers: {$ref: "#/components/schemas/StatsBreakdown"}
        languages: {$ref: "#/components/schemas/StatsBreakdown"}
        browsers: {$ref: "#/components/schemas/StatsBreakdown"}
        systems: {$ref: "#/components/schemas/StatsBreakdown"}
        countries: {$ref: "#/components/schemas/StatsBreakdown"}
        devices: {$ref: "#/components/schemas/StatsBreakdown"}
        sources: {$ref: "#/components/schemas/StatsBreakdown"}
        variants: {$ref: "#/components/schemas/StatsBreakdown"}
    SelectionStatistics:
      type: object
      additionalProperties: false
      required: [top_links, from, to, tz, interval, clicks, bots, unreadable, series,
                 referrers, languages, browsers, systems, countries, devices, sources, variants]
      properties:
        from: {type: string, format: date-time}
        to: {type: string, format: date-time}
        tz: {type: string}
        interval: {$ref: "#/components/schemas/StatsInterval"}
        clicks: {type: integer, description: Visits by people.}
        imported_clicks:
          type: integer
          description: Those of `clicks` that came with an import, and are in no series or breakdown. A range or a filter leaves them out.
        undated_clicks: {type: integer, description: All imported clicks. No range or filter applies.}
        bots: {type: integer, description: All other visits. Filters do not apply to them.}
        unreadable: {$ref: "#/components/schemas/StatsUnreadable"}
        series: {$ref: "#/components/schemas/StatsSeries"}
        referrers: {$ref: "#/components/schemas/StatsBreakdown"}
        languages: {$ref: "#/components/schemas/StatsBreakdown"}
        browsers: {$ref: "#/components/schemas/StatsBreakdown"}
        systems: {$ref: "#/components/schemas/StatsBreakdown"}
        countries: {$ref: "#/components/schemas/StatsBreakdown"}
        devices: {$ref: "#/components/schemas/StatsBreakdown"}
        sources: {$ref: "#/components/schemas/StatsBreakdown"}
        variants: {$ref: "#/components/schemas/StatsBreakdown"}
        top_links:
          type: array
          maxItems: 10
          items:
            type: object
            additionalProperties: false
            required: [code, domain, title, clicks]
            properties:
              code: {type: string}
              domain: {type: [string, "null"]}
              title: {type: [string, "null"]}
              clicks: {type: integer}
