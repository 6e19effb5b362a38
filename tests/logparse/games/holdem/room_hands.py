"""The hand `hands.STARS` as each other room would write it."""

POKER888 = """\
#Game No : 1001
***** 888poker Hand History for Game 1001 *****
$1/$2 Blinds No Limit Holdem - *** 01 07 2024 18:00:00
Table Vesta 6 Max (Real Money)
Seat 1 is the button
Total number of players : 3
Seat 1: Ann ( $100 )
Seat 3: Bob ( $100 )
Seat 4: Cy ( $40 )
Bob posts small blind [$1]
Cy posts big blind [$2]
** Dealing down cards **
Dealt to Ann [ Ah, Kd ]
Ann raises [$6]
Bob folds
Cy calls [$4]
** Dealing flop ** [ 2c, 7d, Ks ]
Cy checks
Ann bets [$10]
Cy calls [$10]
** Dealing turn ** [ 9h ]
Cy checks
Ann bets [$30]
Cy calls [$24]
** Dealing river ** [ 3s ]
** Summary **
Cy shows [ Kc, Qc ]
Ann shows [ Ah, Kd ]
Ann collected [ $78 ]
"""

PARTY = """\
***** Hand History for Game 1001 *****
$200 USD NL Texas Hold'em - Monday, July 01, 20:00:00 CEST 2024
Table Vesta (Real Money)
Seat 1 is the button
Total number of players : 3/6
Seat 4: Cy ( $40 USD )
Seat 1: Ann ( $100 USD )
Seat 3: Bob ( $100 USD )
Bob posts small blind [$1 USD].
Cy posts big blind [$2 USD].
** Dealing down cards **
Dealt to Ann [  Ah Kd ]
Ann raises [$6 USD]
Bob folds
Cy calls [$4 USD]
** Dealing Flop ** [ 2c, 7d, Ks ]
Cy checks
Ann bets [$10 USD]
Cy calls [$10 USD]
** Dealing Turn ** [ 9h ]
Cy checks
Ann bets [$30 USD]
Cy is all-In  [$24 USD]
** Dealing River ** [ 3s ]
Cy shows [ Kc, Qc ]a pair of Kings.
Ann shows [ Ah, Kd ]a pair of Kings.
Ann wins $6 USD from the side pot 1 with a pair of Kings.
Ann wins $78 USD from the main pot with a pair of Kings.
"""

WINAMAX = """\
Winamax Poker - CashGame - HandId: #1001-7-1719856800 - Holdem no limit (1€/2€) - 2024/07/01 18:00:00 UTC
Table: 'Vesta' 6-max (real money) Seat #1 is the button
Seat 1: Ann (100€)
Seat 3: Bob (100€)
Seat 4: Cy (40€)
Seat 6: Di (70€)
*** ANTE/BLINDS ***
Bob posts small blind 1€
Cy posts big blind 2€
Dealt to Ann [Ah Kd]
*** PRE-FLOP ***
Ann raises 4€ to 6€
Bob folds
Cy calls 4€
*** FLOP *** [2c 7d Ks]
Cy checks
Ann bets 10€
Cy calls 10€
*** TURN *** [2c 7d Ks][9h]
Cy checks
Ann bets 30€
Cy calls 24€ and is all-in
*** RIVER *** [2c 7d Ks 9h][3s]
*** SHOW DOWN ***
Cy shows [Kc Qc] (One pair : Kings)
Ann shows [Ah Kd] (One pair : Kings)
Ann collected 78€ from main pot
Ann collected 6€ from side pot 1
*** SUMMARY ***
Total pot 84€ | Rake 3€
Board: [2c 7d Ks 9h 3s]
"""

WPN = """\
Hand #1001 - Holdem(No Limit) - $1.00/$2.00 - 2024/07/01 18:00:00 UTC
Vesta 6-max Seat #1 is the button
Seat 1: Ann ($100.00)
Seat 3: Bob ($100.00)
Seat 4: Cy ($40.00)
Seat 6: Di ($70.00) is sitting out
Bob posts the small blind $1.00
Cy posts the big blind $2.00
*** HOLE CARDS ***
Dealt to Ann [Ah Kd]
Ann raises $6.00 to $6.00
Bob folds
Cy calls $4.00
*** FLOP *** [2c 7d Ks]
Main pot $13.00 | Rake $0.00
Cy checks
Ann bets $10.00
Cy calls $10.00
*** TURN *** [2c 7d Ks] [9h]
Cy checks
Ann bets $30.00
Cy calls $24.00 and is all-in
Uncalled bet ($6.00) returned to Ann
*** RIVER *** [2c 7d Ks 9h] [3s]
*** SHOW DOWN ***
Cy shows [Kc Qc] (a pair of Kings [Ks Kc Qc 9h 7d])
Ann shows [Ah Kd] (a pair of Kings [Ks Kd Ah 9h 7d])
Ann collected $78.00 from main pot
*** SUMMARY ***
Total pot $78.00 | Rake $2.75 | JP Fee $0.25
"""

WPN_CLASSIC = """\
Game started at: 2024/7/1 18:0:0
Game ID: 1001 1/2 Vesta (Hold'em)
Seat 1 is the button
Seat 1: Ann (100).
Seat 3: Bob (100).
Seat 4: Cy (40).
Player Bob has small blind (1)
Player Cy has big blind (2)
Player Ann received card: [Ah]
Player Ann received card: [Kd]
Player Bob received a card.
Player Ann raises (6)
Player Bob folds
Player Cy calls (4)
*** FLOP ***: [2c 7d Ks]
Player Cy checks
Player Ann bets (10)
Player Cy calls (10)
*** TURN ***: [2c 7d Ks] [9h]
Player Cy checks
Player Ann bets (30)
Player Cy allin (24)
Uncalled bet (6) returned to Ann
*** RIVER ***: [2c 7d Ks 9h] [3s]
------ Summary ------
Pot: 78. Rake 3
*Player Ann shows: One pair of Ks [Ah Kd]. Bets: 40. Collects: 78. Wins: 38.
Player Bob does not show cards.Bets: 1. Collects: 0. Loses: 1.
Player Cy shows: One pair of Ks [Kc Qc]. Bets: 40. Collects: 0. Loses: 40.
Game ended at: 2024/7/1 18:1:0
"""

IGNITION = """\
Ignition Hand #1001 TBL#55 HOLDEM No Limit - 2024-07-01 18:00:00
Seat 1: Dealer [ME] ($100 in chips)
Seat 3: Small Blind ($100 in chips)
Seat 4: Big Blind ($40 in chips)
Dealer  [ME] : Set dealer [1]
Small Blind : Small Blind $1
Big Blind : Big blind $2
*** HOLE CARDS ***
Dealer  [ME] : Card dealt to a spot [Ah Kd]
Small Blind : Card dealt to a spot [7s 3d]
Big Blind : Card dealt to a spot [Kc Qc]
Dealer  [ME] : Raises $6 to $6
Small Blind : Folds (timeout)
Big Blind : Calls $4
*** FLOP *** [2c 7d Ks]
Big Blind : Checks
Dealer  [ME] : Bets $10
Big Blind : Calls $10
*** TURN *** [2c 7d Ks] [9h]
Big Blind : Checks
Dealer  [ME] : Bets $30
Big Blind : All-in $24
Dealer  [ME] : Return uncalled portion of bet $6
*** RIVER *** [2c 7d Ks 9h] [3s]
Big Blind : Showdown [Ks Kc Qc 9h 7d] (One pair)
Dealer  [ME] : Showdown [Ks Kd Ah 9h 7d] (One pair)
Dealer  [ME] : Hand result $78
*** SUMMARY ***
Total Pot($81)
"""

IPOKER = """\
<?xml version="1.0" encoding="utf-8"?>
<session sessioncode="5">
<general><mode>real</mode><gametype>Holdem NL £1/£2</gametype><tablename>Vesta</tablename>
<nickname>Ann</nickname></general>
<game gamecode="1001">
<general><startdate>2024-07-01 18:00:00</startdate><players>
<player seat="1" name="Ann" chips="£100" dealer="1" win="£84" bet="£46"/>
<player seat="3" name="Bob" chips="£100" dealer="0" win="£0" bet="£1"/>
<player seat="4" name="Cy" chips="£40" dealer="0" win="£0" bet="£40"/>
</players></general>
<round no="0"><action no="1" player="Bob" type="1" sum="£1"/><action no="2" player="Cy" type="2" sum="£2"/></round>
<round no="1">
<cards type="Pocket" player="Cy">CK CQ</cards><action no="5" player="Cy" type="3" sum="£4"/>
<cards type="Pocket" player="Ann">HA DK</cards><action no="3" player="Ann" type="23" sum="£6"/>
<cards type="Pocket" player="Bob">X X</cards><action no="4" player="Bob" type="0" sum="£0"/>
</round>
<round no="2"><cards type="Flop">C2 D7 SK</cards><action no="6" player="Cy" type="4" sum="£0"/>
<action no="7" player="Ann" type="5" sum="£10"/><action no="8" player="Cy" type="3" sum="£10"/></round>
<round no="3"><cards type="Turn">H9</cards><action no="9" player="Cy" type="4" sum="£0"/>
<action no="10" player="Ann" type="5" sum="£30"/><action no="11" player="Cy" type="7" sum="£24"/></round>
<round no="4"><cards type="River">S3</cards></round>
</game>
</session>
"""

NAMED = {
    "888poker": POKER888,
    "partypoker": PARTY,
    "winamax": WINAMAX,
    "wpn": WPN,
    "wpn-classic": WPN_CLASSIC,
    "ipoker": IPOKER,
}
