-- | A stand-in for the course's helpers. It needs the extensions that the course's project turns on.
module OhHell where

import OhTypes

leadSuit :: Trick -> Suit
leadSuit trick = case last trick of (Card suit _, _) -> suit

scoreOf :: Score -> Int
scoreOf Score {score} = score
