paths:
  /api/v1/tokens:
    post:
      operationId: signIn
      summary: Exchange a password for a token
      tags: [Account]
      x-access: open
      x-listener: both
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SignIn"}
      responses:
        "200":
          description: A JWT, valid on this listener only.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Token"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "413": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/me:
    get:
      operationId: getMe
      summary: Show who the credential belongs to
      tags: [Account]
      x-access: user
      x-listener: both
      responses:
        "200":
          description: The user.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Me"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/me/password:
    put:
      operationId: changePassword
      summary: Change your password
      description: Needs a token from a sign-in. An API key is refused.
      tags: [Account]
      x-access: user
      x-listener: public
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PasswordChange"}
      responses:
        "204":
          description: Changed; all of your tokens have ended.
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "409": {$ref: "#/components/responses/Problem"}
        "413": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/keys:
    get:
      operationId: listKeys
      summary: List your API keys
      tags: [Account]
      x-access: user
      x-listener: public
      responses:
        "200":
          description: The keys, oldest first.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/KeyList"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
    post:
      operationId: createKey
      summary: Create an API key
      description: Needs a token from a sign-in. An API key is refused.
      tags: [Account]
      x-access: user
      x-listener: public
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewKey"}
      responses:
        "201":
          description: The key, whose secret is shown this once.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/IssuedKey"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "409": {$ref: "#/components/responses/Problem"}
        "413": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/keys/{id}:
    parameters:
      - $ref: "#/components/parameters/KeyId"
    delete:
      operationId: revokeKey
      summary: Revoke an API key
      description: An API key can revoke only itself.
      tags: [Account]
      x-access: user
      x-listener: public
      responses:
        "204":
          description: Revoked.
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/invitations/check:
    post:
      operationId: checkInvitation
      summary: Check an invitation without using it
      tags: [Account]
      x-access: open
      x-listener: public
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/OneTimeToken"}
      responses:
        "204":
          description: It can be used.
        "400": {$ref: "#/components/responses/Problem"}
        "410": {$ref: "#/components/responses/Problem"}
        "413": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/invitations/redeem:
    post:
      operationId: redeemInvitation
      summary: Make an account with an invitation
      tags: [Account]
      x-access: open
      x-listener: public
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/InvitationRedemption"}
      responses:
        "201":
          description: The new user.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/User"}
        "400": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "409": {$ref: "#/components/responses/Problem"}
        "410": {$ref: "#/components/responses/Problem"}
        "413": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/resets/check:
    post:
      operationId: checkReset
      summary: Check a reset token without using it
      tags: [Account]
      x-access: open
      x-listener: public
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/OneTimeToken"}
      responses:
        "204":
          description: It can be used.
        "400": {$ref: "#/components/responses/Problem"}
        "410": {$ref: "#/components/responses/Problem"}
        "413": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/resets/redeem:
    post:
      operationId: redeemReset
      summary: Set a password with a reset token
      tags: [Account]
      x-access: open
      x-listener: public
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ResetRedemption"}
      responses:
        "200":
          description: Set; all of the user's tokens have ended.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ResetOutcome"}
        "400": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "410": {$ref: "#/components/responses/Problem"}
        "413": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/teams:
    get:
      operationId: listTeams
      summary: List your teams
      tags: [Teams]
      x-access: user
      x-listener: public
      responses:
        "200":
          description: The teams, by name.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TeamList"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
    post:
      operationId: createTeam
      summary: Create a team, with you as its first member
      tags: [Teams]
      x-access: user
      x-listener: public
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewTeam"}
      responses:
        "201":
          description: The team.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TeamWithMembers"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "409": {$ref: "#/components/responses/Problem"}
        "413": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/teams/{team}:
    parameters:
      - $ref: "#/components/parameters/TeamName"
    get:
      operationId: getTeam
      summary: Show a team and its members
      tags: [Teams]
      x-access: user
      x-listener: public
      responses:
        "200":
          description: The team.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TeamWithMembers"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteTeam
      summary: Delete a team that owns no links
      tags: [Teams]
      x-access: user
      x-listener: public
      responses:
        "204":
          description: Deleted.
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "409": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/teams/{team}/members/{user}:
    parameters:
      - $ref: "#/components/parameters/TeamName"
      - $ref: "#/components/parameters/UserName"
    put:
      operationId: addTeamMember
      summary: Add a member
      tags: [Teams]
      x-access: user
      x-listener: public
      responses:
        "204":
          description: The user is a member.
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "409": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
    delete:
      operationId: removeTeamMember
      summary: Remove a member, or leave the team
      tags: [Teams]
      x-access: user
      x-listener: public
      responses:
        "204":
          description: Removed.
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "409": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/admin/users:
    get:
      operationId: listUsers
      summary: List users
      tags: [Admin]
      x-access: admin
      x-listener: admin
      parameters:
        - $ref: "#/components/parameters/AccountSearch"
        - $ref: "#/components/parameters/AccountLimit"
        - $ref: "#/components/parameters/AccountCursor"
      responses:
        "200":
          description: A page of users, by name.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/UserPage"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
    post:
      operationId: addUser
      summary: Add a user
      tags: [Admin]
      x-access: admin
      x-listener: admin
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewUser"}
      responses:
        "201":
          description: The user.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/User"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "409": {$ref: "#/components/responses/Problem"}
        "413": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/admin/users/{user}:
    parameters:
      - $ref: "#/components/parameters/UserName"
    get:
      operationId: getUser
      summary: Show a user
      tags: [Admin]
      x-access: admin
      x-listener: admin
      responses:
        "200":
          description: The user.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/User"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
    patch:
      operationId: amendUser
      summary: Promote, lock or suspend a user, or undo that
      tags: [Admin]
      x-access: admin
      x-listener: admin
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/UserAmendment"}
      responses:
        "200":
          description: The user.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/User"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "409": {$ref: "#/components/responses/Problem"}
        "413": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteUser
      summary: Delete a user who owns no links
      tags: [Admin]
      x-access: admin
      x-listener: admin
      responses:
        "204":
          description: Deleted.
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "409": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/admin/users/{user}/reset:
    parameters:
      - $ref: "#/components/parameters/UserName"
    post:
      operationId: offerReset
      summary: Issue a one-time password reset
      tags: [Admin]
      x-access: admin
      x-listener: admin
      responses:
        "201":
          description: The reset, which replaces any earlier one.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/IssuedReset"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "409": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/admin/invitations:
    get:
      operationId: listInvitations
      summary: List open invitations
      tags: [Admin]
      x-access: admin
      x-listener: admin
      responses:
        "200":
          description: The invitations, oldest first.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/InvitationList"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
    post:
      operationId: invite
      summary: Issue a one-time invitation
      tags: [Admin]
      x-access: admin
      x-listener: admin
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewInvitation"}
      responses:
        "201":
          description: The invitation, whose token is shown this once.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/IssuedInvitation"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "409": {$ref: "#/components/responses/Problem"}
        "413": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/admin/invitations/{id}:
    parameters:
      - $ref: "#/components/parameters/InvitationId"
    delete:
      operationId: withdrawInvitation
      summary: Withdraw an invitation
      tags: [Admin]
      x-access: admin
      x-listener: admin
      responses:
        "204":
          description: Withdrawn.
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/admin/teams:
    get:
      operationId: listAllTeams
      summary: List all teams
      tags: [Admin]
      x-access: admin
      x-listener: admin
      parameters:
        - $ref: "#/components/parameters/AccountSearch"
        - $ref: "#/components/parameters/AccountLimit"
        - $ref: "#/components/parameters/AccountCursor"
      responses:
        "200":
          description: A page of teams, by name.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TeamPage"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
    post:
      operationId: createEmptyTeam
      summary: Create a team without members
      tags: [Admin]
      x-access: admin
      x-listener: admin
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewTeam"}
      responses:
        "201":
          description: The team.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TeamWithMembers"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "409": {$ref: "#/components/responses/Problem"}
        "413": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/admin/teams/{team}:
    parameters:
      - $ref: "#/components/parameters/TeamName"
    get:
      operationId: getAnyTeam
      summary: Show a team and its members
      tags: [Admin]
      x-access: admin
      x-listener: admin
      responses:
        "200":
          description: The team.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TeamWithMembers"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
    patch:
      operationId: amendTeam
      summary: Suspend a team, or lift its suspension
      tags: [Admin]
      x-access: admin
      x-listener: admin
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/TeamAmendment"}
      responses:
        "200":
          description: The team.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Team"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "413": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteAnyTeam
      summary: Delete a team that owns no links
      tags: [Admin]
      x-access: admin
      x-listener: admin
      responses:
        "204":
          description: Deleted.
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "409": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/admin/teams/{team}/members/{user}:
    parameters:
      - $ref: "#/components/parameters/TeamName"
      - $ref: "#/components/parameters/UserName"
    put:
      operationId: addAnyTeamMember
      summary: Add a member
      tags: [Admin]
      x-access: admin
      x-listener: admin
      responses:
        "204":
          description: The user is a member.
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "409": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
    delete:
      operationId: removeAnyTeamMember
      summary: Remove a member
      tags: [Admin]
      x-access: admin
      x-listener: admin
      responses:
        "204":
          description: Removed.
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/admin/audit:
    get:
      operationId: listAudit
      summary: Read the audit log
      description: Each filter is an exact match.
      tags: [Admin]
      x-access: admin
      x-listener: admin
      parameters:
        - {name: actor, in: query, schema: {type: string}}
        - {name: action, in: query, schema: {type: string}}
        - {name: subject, in: query, schema: {type: string}}
        - $ref: "#/components/parameters/AccountLimit"
        - $ref: "#/components/parameters/AccountCursor"
      responses:
        "200":
          description: A page of entries, newest first.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AuditPage"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "422": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}

components:
  parameters:
    UserName: {name: user, in: path, required: true, schema: {type: string}}
    TeamName: {name: team, in: path, required: true, schema: {type: string}}
    KeyId: {name: id, in: path, required: true, schema: {type: integer}}
    InvitationId: {name: id, in: path, required: true, schema: {type: integer}}
    AccountSearch: {name: q, in: query, description: Part of a name., schema: {type: string}}
    AccountLimit:
      name: limit
      in: query
      schema: {type: integer, minimum: 1, maximum: 1000, default: 50}
    AccountCursor:
      name: cursor
      in: query
      description: The `next_cursor` of the page before.
      schema: {type: string}

  schemas:
    AccountName:
      description: Users and teams share one space of names, which are kept in lower case.
      type: string
      pattern: "^[A-Za-z0-9]([A-Za-z0-9._-]{0,30}[A-Za-z0-9])?$"
    NewPassword: {type: string, format: password, minLength: 8, maxLength: 256}
    SignIn:
      type: object
      required: [username, password]
      additionalProperties: false
      properties:
        username: {type: string}
        password: {type: string, format: password}
    Token:
      type: object
      required: [token, expires_at]
      additionalProperties: false
      properties:
        token: {type: string}
        expires_at: {type: string, format: date-time}
    User:
      type: object
      required: [name, admin, has_password, locked, suspended, created_at]
      additionalProperties: false
      properties:
        name: {$ref: "#/components/schemas/AccountName"}
        admin: {type: boolean}
        has_password: {type: boolean}
        locked: {type: boolean}
        suspended: {type: boolean}
        created_at: {type: string, format: date-time}
    Me:
      type: object
      required: [name, admin, has_password, locked, suspended, created_at, teams, read_only,
                 administration, has_countries]
      additionalProperties: false
      properties:
        name: {$ref: "#/components/schemas/AccountName"}
        admin: {type: boolean}
        has_password: {type: boolean}
        locked: {type: boolean}
        suspended: {type: boolean}
        created_at: {type: string, format: date-time}
        teams: {type: array, items: {$ref: "#/components/schemas/AccountName"}}
        read_only: {type: boolean, description: Whether the credential is a read-only key.}
        administration:
          description: Where to administer. Null unless the user is an admin.
          type: [object, "null"]
          required: [here, address]
          additionalProperties: false
          properties:
            here: {type: boolean, description: Whether this listener serves `/api/v1/admin`.}
            address: {type: string, description: "The admin listener's, as `HOST:PORT`."}
        has_countries:
          type: boolean
          description: Whether the service can tell visitors' countries, for rules and statistics.
    OneTimeToken:
      type: object
      required: [token]
      additionalProperties: false
      properties:
        token: {type: string}
    UserPage:
      type: object
      required: [users, next_cursor]
      additionalProperties: false
      properties:
        users: {type: array, items: {$ref: "#/components/schemas/User"}}
        next_cursor: {type: [string, "null"]}
    NewUser:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {$ref: "#/components/schemas/AccountName"}
        password: {$ref: "#/components/schemas/NewPassword"}
        admin: {type: boolean}
    UserAmendment:
      type: object
      additionalProperties: false
      properties:
        admin: {type: boolean}
        locked: {type: boolean}
        suspended: {type: boolean}
    PasswordChange:
      type: object
      required: [current_password, new_password]
      additionalProperties: false
      properties:
        current_password: {type: string, format: password}
        new_password: {$ref: "#/components/schemas/NewPassword"}
    Key:
      type: object
      required: [id, name, hint, read_only, created_at]
      additionalProperties: false
      properties:
        id: {type: integer}
        name: {type: [string, "null"]}
        hint: {type: string, description: The key's first characters.}
        read_only: {type: boolean}
        created_at: {type: string, format: date-time}
    IssuedKey:
      type: object
      required: [id, name, hint, read_only, created_at, key]
      additionalProperties: false
      properties:
        id: {type: integer}
        name: {type: [string, "null"]}
        hint: {type: string, description: The key's first characters.}
        read_only: {type: boolean}
        created_at: {type: string, format: date-time}
        key: {type: string}
    KeyList:
      type: object
      required: [keys]
      additionalProperties: false
      properties:
        keys: {type: array, items: {$ref: "#/components/schemas/Key"}}
    NewKey:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, maxLength: 64}
        read_only: {type: boolean}
    Team:
      type: object
      required: [name, suspended, created_at]
      additionalProperties: false
      properties:
        name: {$ref: "#/components/schemas/AccountName"}
        suspended: {type: boolean}
        created_at: {type: string, format: date-time}
    TeamWithMembers:
      type: object
      required: [name, suspended, created_at, members]
      additionalProperties: false
      properties:
        name: {$ref: "#/components/schemas/AccountName"}
        suspended: {type: boolean}
        created_at: {type: string, format: date-time}
        members: {type: array, items: {$ref: "#/components/schemas/AccountName"}}
    TeamList:
      type: object
      required: [teams]
      additionalProperties: false
      properties:
        teams: {type: array, items: {$ref: "#/components/schemas/Team"}}
    TeamPage:
      type: object
      required: [teams, next_cursor]
      additionalProperties: false
      properties:
        teams: {type: array, items: {$ref: "#/components/schemas/Team"}}
        next_cursor: {type: [string, "null"]}
    NewTeam:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {$ref: "#/components/schemas/AccountName"}
    TeamAmendment:
      type: object
      additionalProperties: false
      properties:
        suspended: {type: boolean}
    Invitation:
      type: object
      required: [id, admin, expires_at]
      additionalProperties: false
      properties:
        id: {type: integer}
        admin: {type: boolean}
        expires_at: {type: string, format: date-time}
    IssuedInvitation:
      type: object
      required: [id, admin, expires_at, token, url]
      additionalProperties: false
      properties:
        id: {type: integer}
        admin: {type: boolean}
        expires_at: {type: string, format: date-time}
        token: {type: string}
        url: {type: string, format: uri}
    InvitationList:
      type: object
      required: [invitations]
      additionalProperties: false
      properties:
        invitations: {type: array, items: {$ref: "#/components/schemas/Invitation"}}
    NewInvitation:
      type: object
      additionalProperties: false
      properties:
        admin: {type: boolean}
    InvitationRedemption:
      type: object
      required: [token, username, password]
      additionalProperties: false
      properties:
        token: {type: string}
        username: {$ref: "#/components/schemas/AccountName"}
        password: {$ref: "#/components/schemas/NewPassword"}
    IssuedReset:
      type: object
      required: [expires_at, token, url]
      additionalProperties: false
      properties:
        expires_at: {type: string, format: date-time}
        token: {type: string}
        url: {type: string, format: uri}
    ResetRedemption:
      type: object
      required: [token, password]
      additionalProperties: false
      properties:
        token: {type: string}
        password: {$ref: "#/components/schemas/NewPassword"}
    ResetOutcome:
      type: object
      required: [username]
      additionalProperties: false
      properties:
        username: {$ref: "#/components/schemas/AccountName"}
    AuditEntry:
      type: object
      required: [id, at, actor, action, subject, detail]
      additionalProperties: false
      properties:
        id: {type: integer}
        at: {type: string, format: date-time}
        actor: {type: string}
        action: {type: string}
        subject: {type: string}
        detail: {type: [string, "null"]}
    AuditPage:
      type: object
      required: [entries, next_cursor]
      additionalProperties: false
      properties:
        entries: {type: array, items: {$ref: "#/components/schemas/AuditEntry"}}
        next_cursor: {type: [string, "null"]}
